// A translation unit as plain data: the functions that matter, each as a small tree that symbolic/ can interpret.
// Every expression yields a value; what C++ calls an lvalue is an address here, and reading it is an explicit Load.
#pragma once

#include "model/call_form.h"
#include "model/parse_request.h"
#include "model/printf_call.h"

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace warplint::ir {

using NodeId = std::uint32_t;
constexpr NodeId kNoNode = 0;

/// A Location whose file is an index into Unit::files, where 0 means none.
struct Span {
  std::uint32_t file = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// Other covers records, and whatever damaged code leaves unknown; it computes like a 64-bit integer.
enum class Type : std::uint8_t { Other, Bool, I8, U8, I16, U16, I32, U32, I64, U64, Float, Pointer };

constexpr bool isInteger(Type type) { return type >= Type::Bool && type <= Type::U64; }
constexpr bool isUnsigned(Type type) {
  return type == Type::Bool || type == Type::U8 || type == Type::U16 || type == Type::U32 || type == Type::U64;
}
constexpr unsigned bitsOf(Type type) {
  if (type == Type::Bool) return 1;
  return isInteger(type) ? 8U << ((static_cast<unsigned>(type) - static_cast<unsigned>(Type::I8)) / 2) : 64;
}

enum class Operator : std::uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  Min,
  Max,
};

enum class Op : std::uint8_t {
  Nothing,
  Unknown,      ///< Evaluates its children and yields a new unknown. detail: Unknown*.
  Integer,      ///< value. The span is set if it is one literal token, and is where that is spelled.
  Real,         ///< value holds the bits of a double.
  Named,        ///< [constant], reached by the name Unit::strings[value]; the span is the definition. With
                ///< `detail`, it is only a part of the macro of that name.
  Builtin,      ///< threadIdx.x and its kind. value: 3 * BuiltinKind + axis.
  Local,        ///< The address of Function::locals[value].
  Global,       ///< The address of Unit::globals[value].
  Function,     ///< Unit::functions[value].
  Load,         ///< [address]. detail: 1 if volatile.
  Store,        ///< [address, value]; yields the address.
  Update,       ///< [address, operand, a pointer's item size]; detail: Operator; value: kUpdate* bits.
  Field,        ///< [address]; value: the name, in Unit::strings.
  Decay,        ///< [address of an array]; yields the address of its first item. value: the item's size.
  Offset,       ///< [pointer, index, length if an array is subscripted]; value: the item's size.
  Aggregate,    ///< [Member...]. detail: 1 if what is left out is zero.
  Member,       ///< [value]. detail: 1 if `value` is an index, 0 if it is a name.
  Dim3,         ///< [a dim3 or an integer]; yields a dim3.
  Binary,       ///< [left, right]; detail: Operator.
  Cast,         ///< [value], to `type`.
  Ceil,         ///< [value].
  Single,       ///< [value], rounded to single precision.
  Conditional,  ///< [condition, then, else]. detail: 1 for an if statement, which yields nothing.
  Sequence,     ///< Yields its last child. detail: 1 for a comma operator that drops a plain value.
  New,          ///< Yields the address of new host memory. value: what it comes from, in Unit::strings.
  Call,         ///< [arguments, `this` first]; value: the function. detail: 1 if the result is discarded.
  CallIndirect, ///< [function or closure, arguments...].
  Launch,       ///< [kernel, grid, block, shared bytes, stream, arguments...]; value: the site; detail: LaunchForm.
  Block,
  Declare, ///< [initial value, if any]; value: the local.
  Cleanup, ///< [body, action]: the action runs however the body is left.
  Inline,  ///< [body]: the body of a lambda in recovered code. Yields what it returns.
  Loop,    ///< [condition, body, step]. detail: kLoop* bits.
  Switch,  ///< [value, body, Case...].
  Case,    ///< [lowest, highest], or none for the default; value: the label.
  Label,   ///< value. detail: 1 if it has a name, 0 for a case.
  Goto,    ///< value: the label.
  Break,
  Continue,
  Return, ///< [value, if any].
  Throw,
  Try, ///< [body, handlers...].
};

constexpr std::uint8_t kUnknownInput = 0;
constexpr std::uint8_t kUnknownNoInput = 1; ///< Unknown here, but no input that a caller could choose.
constexpr std::uint8_t kUnknownAssembly = 2;
constexpr std::uint8_t kUnknownName = 3; ///< Unit::strings[value] is declared nowhere, or its definition did not parse.

constexpr std::int64_t kUpdateYieldsOld = 1; ///< And not the address.
constexpr std::int64_t kUpdateSingle = 2;    ///< The result is rounded to single precision.

constexpr std::uint8_t kLoopBodyFirst = 1;
constexpr std::uint8_t kLoopOfGoto = 2; ///< Made from a jump backwards, so break and continue are not its own.

enum class BuiltinKind : std::uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim };

enum class LaunchForm : std::uint8_t {
  Chevrons,
  RuntimeValues, ///< cudaLaunchKernelEx.
  RuntimeArray,  ///< The one argument points to the arguments' addresses.
  Driver,
  GraphNode, ///< As RuntimeArray, but the graph stands in the stream's place.
};

/// Fields that lowering invents. No C++ name can clash with them.
constexpr const char* kClosureField = "#function";
constexpr const char* kVectorItemsField = "#items";
constexpr const char* kVectorSizeField = "#size";
/// Stand for the destructors of library classes: one that frees device memory, and one whose deleter is out of sight.
constexpr const char* kFreeDeviceMemory = "#free";
constexpr const char* kUnseenDeleter = "#deleter";

struct Node {
  Op op = Op::Nothing;
  std::uint8_t detail = 0;
  Type type = Type::Other;
  Type computation = Type::Other; ///< For Update: the type in which the operator works.
  std::uint32_t firstChild = 0;
  std::uint32_t childCount = 0;
  Span span;
  std::int64_t value = 0;
};

/// Whether its `value` is an index into Unit::strings.
constexpr bool namesString(const Node& node) {
  return node.op == Op::Named || node.op == Op::Field || node.op == Op::New ||
         (node.op == Op::Member && node.detail == 0) || (node.op == Op::Unknown && node.detail == kUnknownName);
}

struct Local {
  std::string name; ///< Empty for a temporary.
  Type type = Type::Other;

  auto fields() { return std::tie(name, type); }
};

enum class Space : std::uint8_t { Host, Pinned, Managed, Device, Shared, DynamicShared, Thread };

/// Also static locals and __shared__ variables.
struct Global {
  std::string name;
  Span span;
  Space space = Space::Host;
  NodeId initial = kNoNode;
  bool constant = false;
  bool exposed = false;  ///< Other translation units declare it too, and may write it.
  bool external = false; ///< They could.
  std::uint64_t bytes = 0;

  auto fields() { return std::tie(name, span, space, initial, constant, exposed, external, bytes); }
};

enum class Provenance : std::uint8_t {
  Project,
  Inert,      ///< The project's, but its body was not worth lowering: it makes no CUDA call.
  Library,    ///< Declared in a system or built-in header.
  Undeclared, ///< Called in damaged code; it may be a macro of a missing header.
};

constexpr std::uint32_t kNoTwin = ~std::uint32_t{0};

struct Function {
  std::string name;              ///< Unqualified.
  std::string qualified;         ///< Without template arguments.
  std::string signature;         ///< Equal in every unit that means this function. Empty if no other unit can call it.
  std::string types;             ///< Of a Thrust function's parameters, which tell on which side it runs.
  std::string templateArguments; ///< Of a kernel or a tensor's accessor, with numbers for enumerators: "<float, 4>".
  Span span;                     ///< The definition, or else the first declaration.
  std::vector<std::uint32_t> declaredIn; ///< Files.

  Provenance provenance = Provenance::Project;
  NodeId body = kNoNode;
  NodeId lastNode = kNoNode; ///< The body's nodes are those from firstNode to lastNode.
  NodeId firstNode = kNoNode;
  std::vector<Local> locals; ///< The parameters come first.
  std::uint32_t parameters = 0;
  std::uint64_t writes = 0; ///< Bit i: it may write through argument i.
  bool kernel = false;
  bool deviceOnly = false;
  bool lambda = false;
  bool noReturn = false;
  bool pure = false;      ///< Equal arguments give equal results.
  bool method = false;    ///< Argument 0 is `this`.
  bool recovered = false; ///< Lowered from tokens, so types and overloads are guesses.
  bool damaged = false;
  bool pattern = false; ///< A template without arguments.
  bool overrides = false;
  bool instance = false;       ///< A template with arguments.
  bool overLimit = false;      ///< One instantiation too many, so it has no body.
  bool ofOtherSide = false;    ///< A kernel whose body is left to its twin.
  bool conditional = false;    ///< Part of its body is left out by an #if.
  bool byArchitecture = false; ///< __CUDA_ARCH__ decides what it says.
  bool fixesBlock = false;     ///< By __block_size__.
  bool clustered = false;      ///< By __cluster_dims__, so its grid must be a multiple of that.
  bool takesTensors = false;   ///< PyTorch's.
  std::int32_t streamParameter = -1;
  std::uint32_t maxThreads = 0; ///< From __launch_bounds__.
  Span boundsSpan;
  std::uint64_t identity = 0;   ///< Of a kernel or a lambda: the same on both sides.
  std::uint32_t twin = kNoTwin; ///< The same function in Unit::deviceSide.

  CallForm call;

  [[nodiscard]] bool isMain() const { return qualified == "main"; }
  auto fields() {
    return std::tie(name, qualified, signature, types, span, declaredIn, overrides, provenance, body, lastNode,
                    firstNode, locals, parameters, writes, kernel, deviceOnly, lambda, noReturn, pure, method,
                    recovered, damaged, pattern, instance, overLimit, ofOtherSide, conditional, byArchitecture,
                    fixesBlock, clustered, takesTensors, streamParameter, templateArguments, maxThreads, boundsSpan,
                    identity, twin, call);
  }
};

/// What a grid or a block is, as it is written. Instantiations may disagree.
enum class ExtentShape : std::uint8_t { Unknown, Integer, Dim3, Other };

/// A launch, found by its tokens and so independently of the AST.
struct Site {
  Span span;
  Span spelled; ///< Tells apart the launches of one macro use.
  bool inMacro = false;
  bool chevrons = true;
  std::string kernel;
  std::array<std::string, 2> text; ///< Grid and block, as written.
  std::array<Span, 4> arguments;   ///< Grid, block, shared bytes and stream, where they can be edited.
  Span kernelSpan;
  std::array<ExtentShape, 2> shapes{};

  auto fields() {
    return std::tie(span, spelled, inMacro, chevrons, kernel, text[0], text[1], arguments, kernelSpan, shapes[0],
                    shapes[1]);
  }
};

/// What a unit's own nodes say about its functions. It is kept with the unit, since every run asks.
struct Outline {
  struct Function {
    std::vector<std::uint32_t> calls;
    std::vector<std::uint32_t> mentions; ///< Named without being called: lambdas, callbacks and kernels.
    std::vector<std::uint32_t> sites;
    std::vector<std::uint32_t> callers;
    std::vector<std::uint32_t> mentioners;
    bool inTable = false; ///< A global record holds its address, as the table of an interface does.
    bool mentioned = false;
    bool callsIndirectly = false;
    bool writesGlobals = false;
    bool afterSetDevice = false; ///< It, or one that leads to it, selects a device: itself or through one call.

    auto fields() {
      return std::tie(calls, mentions, sites, callers, mentioners, inTable, mentioned, callsIndirectly, writesGlobals,
                      afterSetDevice);
    }
  };

  std::vector<Function> functions;
  std::vector<std::uint8_t> writtenGlobals;
  std::vector<std::uint32_t> optingIn; ///< The functions that raise a kernel's limit of shared memory.
  bool definesMain = false;

  auto fields() { return std::tie(functions, writtenGlobals, optingIn, definesMain); }
};

struct Unit {
  ParseRequest request;
  ParseOutcome outcome;
  std::vector<PrintfCall> printfs; ///< Self-contained, so those of a device pass can replace them.
  std::uint32_t damage = 0;        ///< How many functions that the rules depend on did not parse cleanly.

  std::vector<std::string> files{""};
  std::vector<std::string> strings;
  std::vector<Node> nodes{Node{}};
  std::vector<NodeId> children;
  std::vector<Function> functions;
  std::vector<Global> globals;
  std::vector<Site> sites;
  std::vector<NodeId> finalizers; ///< The destructor calls of global and static objects.
  Outline outline;
  std::vector<Unit> deviceSide; ///< The unit again, with __CUDA_ARCH__ defined, if both sides depend on that.

  [[nodiscard]] std::span<const NodeId> childrenOf(const Node& node) const {
    return {children.data() + node.firstChild, node.childCount};
  }
  [[nodiscard]] Location locate(Span span) const { return {files[span.file], span.begin, span.end}; }
  auto fields() {
    return std::tie(request, outcome, printfs, damage, files, strings, nodes, children, functions, globals, sites,
                    finalizers, outline, deviceSide);
  }
};

Outline outlineOf(const Unit& unit);

} // namespace warplint::ir
