#include "extract/call_form.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <fmt/format.h>

namespace warplint::extract {
namespace {

using clang::QualType;
using Kind = ir::Argument::Kind;

constexpr unsigned kDeepestRecord = 4;
constexpr std::uint64_t kLongestArray = 8;
constexpr std::ptrdiff_t kMostFieldsBehindPointer = 32;
constexpr std::size_t kMostArguments = 1000;

clang::PrintingPolicy policyOf(const clang::ASTContext& context) {
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.SuppressTagKeyword = true;
  return policy;
}

bool holdsPointer(const clang::CXXRecordDecl& record) {
  return llvm::any_of(record.fields(), [](const clang::FieldDecl* each) { return each->getType()->isPointerType(); });
}

class Flattener {
public:
  Flattener(const clang::ASTContext& context, ir::CallForm& form) : context_(context), form_(form) {}

  /// Whether a value of the type can be made.
  bool add(QualType written, const std::string& members, unsigned depth) {
    const QualType type = written.getCanonicalType().getUnqualifiedType();
    const auto push = [&](Kind kind, std::uint32_t bits = 0) {
      form_.arguments.push_back({kind, static_cast<std::uint32_t>(form_.types.size()), members, bits});
      return form_.arguments.size() <= kMostArguments;
    };
    if (type->isBooleanType()) return push(Kind::Flag, 1);
    if (type->isIntegralOrEnumerationType())
      return push(Kind::Integer, context_.getIntWidth(type) - (type->isUnsignedIntegerOrEnumerationType() ? 0 : 1));
    if (type->isRealFloatingType()) return push(Kind::Real);
    if (const auto* array = context_.getAsConstantArrayType(type)) {
      for (std::uint64_t i = 0; i < array->getZExtSize() && array->getZExtSize() <= kLongestArray; ++i)
        if (!add(array->getElementType(), fmt::format("{}[{}]", members, i), depth)) return false;
      return true;
    }
    const std::string name = type.getAsString(policyOf(context_));
    if (name == "CUstream_st *") return push(Kind::Stream);
    if (name == "at::Tensor") return push(Kind::Tensor);
    if (name == "__half" || name == "__nv_bfloat16" || name == "c10::Half") return push(Kind::Real);
    if (type->isPointerType()) {
      const QualType item = type->getPointeeType();
      const clang::CXXRecordDecl* record = item->getAsCXXRecordDecl();
      if (item.getUnqualifiedType().getAsString(policyOf(context_)) == "at::Tensor")
        return push(Kind::Record) && add(item, members + "[0]", depth);
      // A handle, what lies too deep and what cannot be made all stay null.
      if (item->isFunctionType()) return depth != 0;
      if (item->isPointerType()) return depth != 0 || item->getPointeeType()->isIncompleteType();
      if (record != nullptr && (!record->hasDefinition() || depth >= kDeepestRecord)) return true;
      if (record == nullptr || !holdsPointer(*record->getDefinition())) return push(Kind::Buffer);
      const auto fields = record->getDefinition()->fields();
      if (depth != 0 && std::distance(fields.begin(), fields.end()) > kMostFieldsBehindPointer) return true;
      const std::size_t before = form_.arguments.size();
      if (depth <= 1 && !(push(Kind::Record) && addFields(*record->getDefinition(), members + "->", depth + 2)))
        form_.arguments.resize(before);
      return true;
    }
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || record->isLambda() || depth >= kDeepestRecord) return false;
    if (name.starts_with("std::optional<") || name.starts_with("std::basic_string<")) return true;
    return record->hasDefinition() && addFields(*record->getDefinition(), members + ".", depth + 1);
  }

private:
  bool addFields(const clang::CXXRecordDecl& record, const std::string& prefix, unsigned depth) {
    if (record.isInvalidDecl() || record.isPolymorphic() || record.isInStdNamespace()) return false;
    if (record.isUnion()) return true;
    for (const clang::CXXBaseSpecifier& base : record.bases()) {
      const clang::CXXRecordDecl* inherited = base.getType()->getAsCXXRecordDecl();
      if (inherited == nullptr || base.getAccessSpecifier() != clang::AS_public ||
          !addFields(*inherited, prefix, depth))
        return false;
    }
    return llvm::all_of(record.fields(), [&](const clang::FieldDecl* field) {
      if (field->isBitField() || field->getIdentifier() == nullptr) return true;
      return field->getAccess() == clang::AS_public && add(field->getType(), prefix + field->getNameAsString(), depth);
    });
  }

  const clang::ASTContext& context_;
  ir::CallForm& form_;
};

const char* obstacleIn(const clang::FunctionDecl& declaration) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&declaration);
  if (declaration.isDependentContext()) return "it is a template that its file does not instantiate";
  if (method != nullptr && method->isInstance()) return "it is a method, and needs an object";
  if (method != nullptr && method->getAccess() != clang::AS_public) return "it is not public";
  return declaration.isInvalidDecl() ? "its declaration could not be parsed" : "";
}

} // namespace

ir::CallForm callFormOf(const clang::FunctionDecl& declaration) {
  const clang::ASTContext& context = declaration.getASTContext();
  ir::CallForm form{.obstacle = obstacleIn(declaration)};
  llvm::raw_string_ostream callee(form.callee);
  declaration.getNameForDiagnostic(callee, policyOf(context), true);
  if (form.obstacle.empty() && form.callee.find("(lambda") != std::string::npos)
    form.obstacle = "it is instantiated for a lambda";
  Flattener flattener(context, form);
  for (const clang::ParmVarDecl* parameter : declaration.parameters()) {
    if (!form.obstacle.empty()) break;
    const QualType type = parameter->getType().getNonReferenceType().getCanonicalType().getUnqualifiedType();
    const std::string spelled = type.getAsString(policyOf(context));
    if (!flattener.add(type, "", 0))
      form.obstacle = fmt::format("no '{}' can be made for its parameter '{}'", spelled, parameter->getNameAsString());
    form.types.push_back(spelled);
  }
  return form;
}

} // namespace warplint::extract
