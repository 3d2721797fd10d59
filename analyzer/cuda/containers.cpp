#include "cuda/containers.h"

#include <algorithm>

namespace warplint::cuda {
namespace {

constexpr const char* kShape = "#shape";
constexpr const char* kCount = "#numel";
constexpr const char* kAxis = "#axis"; ///< How many subscripts an accessor has had.

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) != 0;
}

class Follower {
public:
  Follower(Memory& memory, State& state, const ir::Function& callee, const CallSite& call)
      : memory_(memory), terms_(memory.terms), state_(state), name_(callee.name), itemType_(callee.templateArguments),
        call_(call) {}

  TermId tensorMethod() {
    if (name_ == "size" && call_.arguments.size() == 2) return named(sizeAlong(held(), call_.arguments[1]));
    if (name_ == "numel") return named(field(held(), kCount, Type::I64));
    if (name_ == "data" || name_.ends_with("data_ptr")) return items(kCount, Space::Host);
    if (name_.find("packed_accessor") != std::string_view::npos) {
      const TermId first = terms_.apply(terms_.key("#accessor"), held(), Type::Pointer);
      noteItemType(first);
      return accessor(first, field(held(), kShape), 0);
    }
    if (isOneOf(name_, {"contiguous", "clone"})) return with(shapedLike(held()), "#copyOf", held());
    if (isOneOf(name_, {"new_empty", "new_zeros", "new_ones", "new_full"})) return shapedBy(1);
    // These are const, and yet change the shape.
    if (isOneOf(name_, {"resize_", "resize_as_", "set_", "squeeze_", "unsqueeze_", "transpose_", "t_", "as_strided_"}))
      memory_.forget(state_, call_.arguments[0]);
    return kNoTerm;
  }

  TermId tensorFunction() {
    if (isOneOf(name_, {"empty_like", "zeros_like", "ones_like", "full_like"})) return shapedLike(held());
    return isOneOf(name_, {"empty", "zeros", "ones", "full"}) ? shapedBy(0) : kNoTerm;
  }

  TermId accessorMethod() {
    if (call_.arguments.size() != 2 || (name_ != "size" && name_ != "operator[]")) return kNoTerm;
    const TermId self = held();
    const std::int64_t axis = terms_.integerOf(field(self, kAxis, Type::I64)).value_or(0);
    const TermId given = call_.arguments[1];
    if (name_ == "size")
      return named(sizeAlong(self, terms_.arithmetic(Kind::Add, given, terms_.constant(axis), Type::I64)));
    // Strides are not known, so an item has no size.
    const TermId item = memory_.offset(field(self, ir::kVectorItemsField, Type::Pointer), given, 0,
                                       terms_.plain(sizeAlong(self, terms_.constant(axis))));
    return call_.node.type == Type::Pointer ? item
                                            : accessor(memory_.firstItem(item, 0), field(self, kShape), axis + 1);
  }

  TermId vectorMethod() {
    if (name_ == "data") return items(ir::kVectorSizeField, Space::Device);
    if (!isOneOf(name_, {"device_vector", "resize"}) || call_.arguments.size() < 2 ||
        !ir::isInteger(terms_[call_.arguments[1]].type))
      return kNoTerm;
    memory_.store(state_, call_.arguments[0],
                  with(terms_.symbol(Type::Other), ir::kVectorSizeField, call_.arguments[1]));
    return terms_.constant(0);
  }

private:
  TermId held() { return memory_.load(state_, call_.arguments[0], Type::Other); }
  TermId field(TermId record, const char* name, Type type = Type::Other) {
    return terms_.select(record, terms_.key(name), type);
  }
  TermId with(TermId record, const char* name, TermId value) { return terms_.with(record, terms_.key(name), value); }
  TermId sizeAlong(TermId record, TermId axis) {
    return terms_.select(terms_.plain(field(record, kShape)), axis, Type::I64);
  }
  TermId named(TermId value) {
    return terms_.mark(Kind::Named, terms_.plain(value), {&call_.unit, call_.node.span, Origin::Role::Call, name_});
  }

  /// Of the types that a dispatch gives to one pointer, a harness takes float.
  void noteItemType(TermId pointer) {
    std::string_view& known = memory_.object(memory_.place(pointer).object).itemType;
    if (!known.starts_with("<float")) known = itemType_;
  }

  TermId accessor(TermId first, TermId shape, std::int64_t axis) {
    const TermId record = with(with(terms_.make({.kind = Kind::Zero}), ir::kVectorItemsField, first), kShape, shape);
    return with(record, kAxis, terms_.constant(axis));
  }

  TermId items(const char* count, Space space) {
    if (call_.arguments.size() != 2) return kNoTerm;
    const TermId self = held();
    const TermId pointer =
        terms_.apply(terms_.apply(terms_.key("#data"), self, Type::Other), call_.arguments[1], Type::Pointer);
    Object& object = memory_.object(memory_.place(pointer).object);
    object.bytes = terms_.arithmetic(Kind::Mul, field(self, count, Type::I64), call_.arguments[1], Type::I64);
    object.origin = {&call_.unit, call_.node.span, Origin::Role::Call, name_};
    object.space = space;
    noteItemType(pointer);
    return pointer;
  }

  TermId shapedLike(TermId other) {
    return with(with(terms_.symbol(Type::Other), kShape, field(other, kShape)), kCount,
                field(other, kCount, Type::I64));
  }

  TermId shapedBy(std::size_t position) {
    const TermId list = position < call_.arguments.size() ? call_.arguments[position] : kNoTerm;
    if (terms_.plainTerm(list).kind != Kind::With) return kNoTerm;
    const std::int64_t rank = terms_.integerOf(field(list, ir::kVectorSizeField, Type::U64)).value_or(0);
    TermId shape = terms_.symbol(Type::Other);
    TermId count = terms_.constant(1);
    for (std::int64_t axis = 0; axis < rank; ++axis) {
      const TermId size = terms_.select(field(list, ir::kVectorItemsField), terms_.constant(axis), Type::I64);
      if (!ir::isInteger(terms_[size].type)) return kNoTerm;
      shape = terms_.with(terms_.with(shape, terms_.constant(axis), size), terms_.constant(axis - rank), size);
      count = terms_.arithmetic(Kind::Mul, count, size, Type::I64);
    }
    return rank != 0 ? with(with(terms_.symbol(Type::Other), kShape, shape), kCount, count) : kNoTerm;
  }

  Memory& memory_;
  Terms& terms_;
  State& state_;
  std::string_view name_;
  std::string_view itemType_;
  const CallSite& call_;
};

} // namespace

TermId followContainer(Memory& memory, State& state, const ir::Function& callee, const CallSite& call) {
  const std::string_view scope = callee.qualified;
  if (callee.provenance != ir::Provenance::Library || call.arguments.empty()) return kNoTerm;
  Follower follower(memory, state, callee, call);
  if (callee.method && scope.starts_with("thrust::device_vector::")) return follower.vectorMethod();
  if (!scope.starts_with("at::") && !scope.starts_with("torch::")) return kNoTerm;
  if (!callee.method) return follower.tensorFunction();
  if (scope.find("TensorAccessor") != std::string_view::npos) return follower.accessorMethod();
  return scope.starts_with("at::Tensor::") || scope.starts_with("at::TensorBase::") ? follower.tensorMethod() : kNoTerm;
}

} // namespace warplint::cuda
