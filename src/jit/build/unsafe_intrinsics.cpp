// jdk.internal.misc.Unsafe. Its accessors are named verb, type, order: compareAndSet, Int, Acquire.
#include "jit/build/intrinsics.h"
#include "object/library.h"

namespace dewar::jit {
namespace {

using Space = Access::Space;

constexpr std::pair<std::string_view, BasicType> kTypeNames[] = {
    {"Reference", BasicType::Reference}, {"Int", BasicType::Int},     {"Long", BasicType::Long},
    {"Byte", BasicType::Byte},           {"Char", BasicType::Char},   {"Short", BasicType::Short},
    {"Boolean", BasicType::Boolean},     {"Float", BasicType::Float}, {"Double", BasicType::Double},
};

const Field* field_at(const Class& type, i64 offset, bool is_static) {
  for (const Class* holder = &type; holder != nullptr; holder = is_static ? nullptr : holder->super) {
    for (const Field& field : holder->fields)
      if (field.offset == offset && field.access.is_static() == is_static) return &field;
  }
  return nullptr;
}

}  // namespace

bool Intrinsics::unsafe() {
  const std::string_view name = target_.name->view();
  if (name.ends_with("Fence")) {
    emit_.fence(name == "fullFence");
    return give(nullptr);
  }
  if (name == "allocateInstance") {
    Class* type = class_argument(1);
    const bool is_plain = type != nullptr && type->kind == ClassKind::Instance && !type->access.is_abstract() &&
                          emit_.runtime.is_initialized(*type);
    return is_plain && give(builder_.new_instance(*type));
  }
  if (!target_.descriptor->view().starts_with("(Ljava/lang/Object;J")) return false;
  for (const auto& [type_name, type] : kTypeNames) {
    if (const size_t at = name.find(type_name); at != std::string_view::npos)
      return unsafe_access(name.substr(0, at), type, name.substr(at + type_name.size()));
  }
  return false;
}

Location Intrinsics::unsafe_location(BasicType type) {
  Node* base = argument(1);
  Node* offset = argument(2);
  emit_.graph.uses_unsafe = true;
  if (base->is_constant(0)) return {Space::Native, offset, 0, kAnyAlias};
  // A reference is never stored outside the heap.
  if (type == BasicType::Reference) assume(emit_.is_non_null(base));
  const bool is_small = offset->op == Op::Constant && offset->value >= 0 && offset->value < 4096;
  if (is_small) assume(emit_.is_non_null(base));
  if (!emit_.type_of(base).is_non_null) return {Space::Either, base, 0, kAnyAlias, offset};
  i32 displacement = 0;
  if (offset->is_binary(BinaryOp::Add) && offset->input(1)->op == Op::Constant &&
      std::abs(offset->input(1)->value) < 4096) {
    displacement = static_cast<i32>(offset->input(1)->value);
    offset = offset->input(0);
  }
  return {Space::Heap, base, displacement, kAnyAlias, offset};
}

// A fault in native memory sends the access to the interpreter, which throws.
Node* Intrinsics::guard_against_faults(Node* access) {
  if (access != nullptr && access->access.space != Space::Heap) access->state = builder_.state_before();
  return access;
}

bool Intrinsics::unsafe_access(std::string_view verb, BasicType type, std::string_view order) {
  const bool is_plain = order.empty() || order == "Unaligned";
  Node* operand = arguments_.size() > 4 ? argument(4) : nullptr;
  if (verb == "get" && operand == nullptr) {
    // A handle to a field is as good as the field, whose value may be constant.
    const Ref<> known = Emitter::object_in(argument(1));
    const Class* holder = emit_.type_of(argument(1)).type;
    if (holder != nullptr && is_plain && argument(2)->op == Op::Constant) {
      const Field* field = field_at(*holder, argument(2)->value, false);
      if (field == nullptr && known && holder == lib::Class)
        field = field_at(class_of_mirror(known), argument(2)->value, true);
      if (field != nullptr && field->type == type && !field->access.is_volatile()) {
        assume(emit_.is_non_null(argument(1)));
        return give(builder_.load_field(*field, argument(1)));
      }
    }
    Node* value = guard_against_faults(emit_.load(type, unsafe_location(type)));
    if (!is_plain) emit_.fence(false);
    return give(type == BasicType::Boolean ? emit_.boolean({Condition::NotEqual, value, emit_.i32_constant(0)})
                                           : value);
  }
  if (verb == "put" && arguments_.size() == 4 + slot_count(type)) {
    const Location location = unsafe_location(type);
    if (!is_plain) emit_.fence(false);
    guard_against_faults(
        emit_.store(type, location, type == BasicType::Boolean ? emit_.narrow(type, operand) : operand));
    if (order == "Volatile") emit_.fence(true);
    return give(nullptr);
  }
  if (type != BasicType::Int && type != BasicType::Long && type != BasicType::Reference) return false;
  const auto atomic = [&](Op op, std::initializer_list<Node*> operands) {
    return guard_against_faults(emit_.atomic(op, type, unsafe_location(type), operands));
  };
  if (verb == "getAndSet") return give(atomic(Op::Exchange, {operand}));
  if (verb == "getAndAdd") return give(atomic(Op::FetchAdd, {operand}));
  if (verb != "compareAndSet" && verb != "weakCompareAndSet" && verb != "compareAndExchange") return false;
  Node* old = atomic(Op::CompareExchange, {operand, argument(4 + slot_count(type))});
  return give(verb == "compareAndExchange" ? old : emit_.boolean({Condition::Equal, old, operand}));
}

}  // namespace dewar::jit
