#include "symbolic/solver.h"

#include "symbolic/budget.h"

#include <z3.h>

#include <dlfcn.h>

#include <filesystem>
#include <mutex>
#include <unordered_map>

namespace warplint::symbolic {
namespace {

/// The build folder and an installation have the same layout.
void* library() {
  static void* const kHandle = [] {
    std::error_code error;
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
    return dlopen((program.parent_path() / "../lib/warplint/libz3.so").c_str(), RTLD_LAZY | RTLD_LOCAL);
  }();
  return kHandle;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name that it declares.
#define WARPLINT_Z3(name)                                                                                              \
  decltype(&Z3_##name) name = reinterpret_cast<decltype(&Z3_##name)>(dlsym(library(), "Z3_" #name))
// NOLINTEND(bugprone-macro-parentheses)
struct Functions {
  WARPLINT_Z3(mk_config);
  WARPLINT_Z3(del_config);
  WARPLINT_Z3(mk_context);
  WARPLINT_Z3(del_context);
  WARPLINT_Z3(set_error_handler);
  WARPLINT_Z3(get_error_code);
  WARPLINT_Z3(mk_string_symbol);
  WARPLINT_Z3(mk_params);
  WARPLINT_Z3(params_inc_ref);
  WARPLINT_Z3(params_dec_ref);
  WARPLINT_Z3(params_set_uint);
  WARPLINT_Z3(params_set_bool);
  WARPLINT_Z3(mk_simple_solver);
  WARPLINT_Z3(solver_inc_ref);
  WARPLINT_Z3(solver_dec_ref);
  WARPLINT_Z3(solver_set_params);
  WARPLINT_Z3(solver_from_string);
  WARPLINT_Z3(solver_check);
  WARPLINT_Z3(solver_get_model);
  WARPLINT_Z3(model_inc_ref);
  WARPLINT_Z3(model_dec_ref);
  WARPLINT_Z3(model_eval);
  WARPLINT_Z3(mk_int_sort);
  WARPLINT_Z3(mk_const);
  WARPLINT_Z3(get_numeral_int64);
  WARPLINT_Z3(get_numeral_uint64);
};
#undef WARPLINT_Z3

const Functions& z3() {
  static const Functions kFunctions;
  return kFunctions;
}

std::int64_t valueIn(Z3_context context, Z3_model model, const std::string& name) {
  Z3_ast constant = z3().mk_const(context, z3().mk_string_symbol(context, name.c_str()), z3().mk_int_sort(context));
  Z3_ast value = nullptr;
  std::int64_t number = 0;
  std::uint64_t large = 0;
  if (!z3().model_eval(context, model, constant, true, &value) || z3().get_numeral_int64(context, value, &number))
    return number;
  z3().get_numeral_uint64(context, value, &large);
  return static_cast<std::int64_t>(large);
}

void limit(Z3_context context, Z3_solver solver) {
  Z3_params limits = z3().mk_params(context);
  z3().params_inc_ref(context, limits);
  z3().params_set_uint(context, limits, z3().mk_string_symbol(context, "rlimit"), budget::kSolverWork);
  // The procedures for real polynomials and Hermite cuts hardly count their work, and can run for minutes.
  z3().params_set_bool(context, limits, z3().mk_string_symbol(context, "arith.enable_hnf"), false);
  z3().params_set_bool(context, limits, z3().mk_string_symbol(context, "arith.nl.nra"), false);
  z3().params_set_bool(context, limits, z3().mk_string_symbol(context, "ctrl_c"), false);
  z3().solver_set_params(context, solver, limits);
  z3().params_dec_ref(context, limits);
}

/// In a context of its own, so that the answer depends on nothing that was asked before.
Solution solveAfresh(const std::string& script, const std::vector<std::string>& wanted) {
  using enum Solution::Outcome;
  Z3_config config = z3().mk_config();
  Z3_context context = z3().mk_context(config);
  z3().del_config(config);
  z3().set_error_handler(context, nullptr);
  Z3_solver solver = z3().mk_simple_solver(context);
  z3().solver_inc_ref(context, solver);
  limit(context, solver);
  z3().solver_from_string(context, solver, script.c_str());
  const Z3_lbool verdict = z3().get_error_code(context) == Z3_OK ? z3().solver_check(context, solver) : Z3_L_UNDEF;
  Solution solution{verdict == Z3_L_FALSE ? Unsatisfiable : OverLimit};
  if (Z3_model model = verdict == Z3_L_TRUE ? z3().solver_get_model(context, solver) : nullptr) {
    z3().model_inc_ref(context, model);
    solution.outcome = Satisfiable;
    for (const std::string& name : wanted) solution.values.push_back(valueIn(context, model, name));
    z3().model_dec_ref(context, model);
  }
  z3().solver_dec_ref(context, solver);
  z3().del_context(context);
  return solution;
}

/// Instantiations, callers and files that share a header ask the same.
struct Known {
  std::mutex mutex;
  std::unordered_map<Question, Solution> solutions;
};

Known& known() {
  static Known all;
  return all;
}

} // namespace

Question questionOf(const std::string& script) { return std::hash<std::string>()(script); }

void learn(Question question, const Solution& solution) {
  const std::scoped_lock lock(known().mutex);
  known().solutions.try_emplace(question, solution);
}

Solution solve(const std::string& script, const std::vector<std::string>& wanted) {
  const Question question = questionOf(script);
  {
    const std::scoped_lock lock(known().mutex);
    if (const auto found = known().solutions.find(question); found != known().solutions.end()) return found->second;
  }
  if (library() == nullptr) return {Solution::Outcome::Missing};
  Solution solution = solveAfresh(script, wanted);
  learn(question, solution);
  return solution;
}

} // namespace warplint::symbolic
