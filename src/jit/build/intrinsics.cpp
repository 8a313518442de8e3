#include "jit/build/intrinsics.h"

#include "arch/assembler.h"
#include "jit/leaf_functions.h"
#include "object/library.h"
#include "runtime/classes/loading.h"
#include "runtime/threads/thread.h"

namespace dewar::jit {

using Space = Access::Space;
using enum Condition;

Intrinsics::Expansion Intrinsics::find(const Method& method) {
  using I = Intrinsics;
  static constexpr Entry kEntries[] = {
      {"java/lang/Object", "getClass", &I::get_class},
      {"java/lang/Object", "hashCode", &I::identity_hash},
      {"java/lang/Object", "clone", &I::clone},
      {"java/lang/System", "identityHashCode", &I::identity_hash},
      {"java/lang/System", "arraycopy", &I::copy_array},
      {"java/lang/System", "nanoTime", &I::read_clock<leaf::nano_time>},
      {"java/lang/System", "currentTimeMillis", &I::read_clock<leaf::current_time_millis>},
      {"java/lang/reflect/Array", "newArray", &I::new_array},
      {"java/lang/reflect/Array", "getLength", &I::array_length},
      {"java/lang/Class", "isInstance", &I::is_instance},
      {"java/lang/Class", "cast", &I::cast},
      {"java/lang/Class", "isAssignableFrom", &I::is_assignable_from},
      {"jdk/internal/reflect/Reflection", "getCallerClass", &I::caller_class},
      {"java/lang/Thread", "currentThread", &I::current_thread},
      {"java/lang/Thread", "currentCarrierThread", &I::current_carrier_thread},
      {"java/lang/Thread", "onSpinWait", &I::spin_wait},
      {"java/lang/Thread", "ensureMaterializedForStackWalk", &I::keep_alive},
      {"java/lang/Thread", "scopedValueCache", &I::scoped_value_cache},
      {"java/lang/Thread", "setScopedValueCache", &I::set_scoped_value_cache},
      {"java/lang/VirtualThread", "notifyJvmtiStart", &I::nothing},
      {"java/lang/VirtualThread", "notifyJvmtiEnd", &I::nothing},
      {"java/lang/VirtualThread", "notifyJvmtiMount", &I::nothing},
      {"java/lang/VirtualThread", "notifyJvmtiUnmount", &I::nothing},
      {"java/lang/VirtualThread", "notifyJvmtiDisableSuspend", &I::nothing},
      {"java/lang/ref/Reference", "refersTo0", &I::refers_to},
      {"java/lang/ref/PhantomReference", "refersTo0", &I::refers_to},
      {"java/lang/ref/Reference", "reachabilityFence", &I::keep_alive},
      {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", &I::is_compile_constant},
      {"java/lang/invoke/MethodHandleImpl", "profileBoolean", &I::first_argument},
      {"jdk/internal/util/Preconditions", "checkIndex", &I::check_index},
      {"java/lang/StrictMath", "sqrt", &I::unary<UnaryOp::Sqrt>},
      {"java/lang/Math", "sqrt", &I::unary<UnaryOp::Sqrt>},
      {"java/lang/Math", "floor", &I::unary<UnaryOp::Floor>},
      {"java/lang/Math", "ceil", &I::unary<UnaryOp::Ceil>},
      {"java/lang/Math", "rint", &I::unary<UnaryOp::Rint>},
      {"java/lang/Math", "abs", &I::absolute},
      {"java/lang/Math", "min", &I::choose<Less>},
      {"java/lang/Math", "max", &I::choose<Greater>},
      {"java/lang/Math", "fma", &I::multiply_add},
      {"java/lang/Math", "multiplyHigh", &I::multiply_high<BinaryOp::MulHigh>},
      {"java/lang/Math", "unsignedMultiplyHigh", &I::multiply_high<BinaryOp::UMulHigh>},
      {"java/lang/Float", "floatToRawIntBits", &I::raw_bits},
      {"java/lang/Float", "intBitsToFloat", &I::raw_bits},
      {"java/lang/Double", "doubleToRawLongBits", &I::raw_bits},
      {"java/lang/Double", "longBitsToDouble", &I::raw_bits},
      {"java/lang/Integer", "bitCount", &I::count_bits<UnaryOp::PopCount>},
      {"java/lang/Long", "bitCount", &I::count_bits<UnaryOp::PopCount>},
      {"java/lang/Integer", "numberOfLeadingZeros", &I::count_bits<UnaryOp::LeadingZeros>},
      {"java/lang/Long", "numberOfLeadingZeros", &I::count_bits<UnaryOp::LeadingZeros>},
      {"java/lang/Integer", "numberOfTrailingZeros", &I::count_bits<UnaryOp::TrailingZeros>},
      {"java/lang/Long", "numberOfTrailingZeros", &I::count_bits<UnaryOp::TrailingZeros>},
      {"java/lang/Integer", "reverseBytes", &I::unary<UnaryOp::ByteSwap>},
      {"java/lang/Long", "reverseBytes", &I::unary<UnaryOp::ByteSwap>},
  };
  const std::string_view holder = method.holder->name->view();
  if (holder == "jdk/internal/misc/Unsafe") return &I::unsafe;
  for (const std::span<const Entry> entries : {std::span<const Entry>(kEntries), string_entries()}) {
    for (const Entry& entry : entries)
      if (entry.name == method.name->view() && entry.holder == holder) return entry.expansion;
  }
  return nullptr;
}

bool Intrinsics::expand(MethodBuilder& builder, Method& target, Arguments arguments) {
  const bool may_be_listed =
      target.hints.has(Hints::kIntrinsicCandidate) || target.access.is_native() || target.holder == lib::Reference;
  if (!may_be_listed || target.holder->loader != &boot_loader()) return false;
  const Expansion expansion = find(target);
  if (expansion == nullptr || builder.has_failed(Trap::Intrinsic)) return false;
  return (Intrinsics(builder, target, arguments).*expansion)() || !builder.emit_.is_reachable();
}

bool Intrinsics::expand_virtual(MethodBuilder& builder, Method& declared, Arguments arguments) {
  if (declared.holder != lib::Object || declared.name->view() != "hashCode") return false;
  Emitter& emit = builder.emit_;
  Node* selected = builder.load_virtual_method(arguments[0], declared);
  std::vector<Position> calls{emit.split({Equal, selected, emit.method(declared)}, 0.5F)};
  Intrinsics(builder, declared, arguments).identity_hash();
  builder.rejoin(calls);
  return false;
}

Class* Intrinsics::class_argument(u32 slot) const {
  const Ref<> mirror = Emitter::object_in(argument(slot));
  return mirror && &mirror->type() == lib::Class ? &class_of_mirror(mirror) : nullptr;
}

Node* Intrinsics::class_id_of_mirror(Node* mirror) {
  return emit_.load(BasicType::Int, {Space::Heap, mirror, static_cast<i32>(lib::Class_class_id.offset), kImmutable});
}

Node* Intrinsics::from_thread(BasicType type, size_t offset) {
  return emit_.load(type, {Space::Thread, nullptr, static_cast<i32>(offset), kAnyAlias});
}

bool Intrinsics::get_class() {
  Node* id = emit_.class_of(argument(0));
  if (const Class* known = Emitter::class_in(id)) return give(emit_.object(known->mirror()));
  Node* slot = builder_.load_from_class(BasicType::Long, id, offsetof(Class, mirror_slot));
  Node* mirror = emit_.load(BasicType::Reference, {Space::Native, slot, 0, kImmutable});
  mirror->object = {lib::Class, true, true};
  return give(mirror);
}

bool Intrinsics::identity_hash() {
  std::vector<Position> calls{emit_.split(emit_.is_non_null(argument(0)), 0.999F)};
  Node* hash = emit_.load(BasicType::Int, {Space::Heap, argument(0), header::kHashOffset, kAnyAlias});
  const Position unset = emit_.split({NotEqual, hash, emit_.i32_constant(0)}, 0.99F);
  give(hash);
  emit_.here = unset;
  builder_.rejoin(calls);
  return false;
}

bool Intrinsics::clone() {
  Node* original = argument(0);
  const ObjectType known = emit_.type_of(original);
  if (known.type == nullptr || (!known.is_exact && !known.type->is_array())) return false;
  Class& type = *known.type;
  if (!type.is_array() &&
      (type.kind != ClassKind::Instance || type.has_finalizer || !type.is_subtype_of(*lib::Cloneable)))
    return false;
  Node* copy = type.is_array() ? builder_.new_array(type, emit_.length_of(original), emit_.class_of(original))
                               : builder_.new_instance(type);
  builder_.call_leaf(Type::Void, leaf::address_of(leaf::copy_contents), {original, copy}, kAnyAlias);
  return give(copy);
}

bool Intrinsics::copy_array() {
  const Class* type = emit_.type_of(argument(2)).type;
  const Alias written =
      type != nullptr && type->is_array() ? alias_of_elements(type->component->basic_type) : kAnyAlias;
  Node* done = builder_.call_leaf(Type::I32, leaf::address_of(leaf::try_copy_array),
                                  {argument(0), argument(1), argument(2), argument(3), argument(4)}, written);
  if (!builder_.has_failed(Trap::Type)) {
    emit_.guard({NotEqual, done, emit_.i32_constant(0)}, Trap::Type, builder_.state_before());
    return give(nullptr);
  }
  const Position refused = emit_.split({NotEqual, done, emit_.i32_constant(0)}, 0.5F);
  give(nullptr);
  emit_.here = refused;
  return false;
}

bool Intrinsics::new_array() {
  Node* length = argument(1);
  assume({GreaterEqual, length, emit_.i32_constant(0)});
  if (const Class* component = class_argument(0)) {
    Class* type = component->array_class;
    return type != nullptr && give(builder_.new_array(*type, length));
  }
  // Arrays of references all have one layout.
  Class* objects = lib::Object->array_class;
  assume(emit_.is_non_null(argument(0)));
  Node* component = class_id_of_mirror(argument(0));
  assume({Equal, builder_.load_from_class(BasicType::Byte, component, offsetof(Class, basic_type)),
          emit_.i32_constant(static_cast<i32>(BasicType::Reference))});
  Node* type = emit_.load(BasicType::Long, {Space::Class, component, offsetof(Class, array_class), kAnyAlias});
  assume({NotEqual, type, emit_.i64_constant(0)});
  Node* base = builder_.load_from_class(BasicType::Long, emit_.class_id(*lib::Object), offsetof(Class, array_class));
  Node* id = emit_.binary(BinaryOp::Add, emit_.convert(MachineType::I32, emit_.binary(BinaryOp::Sub, type, base)),
                          emit_.class_id(*objects));
  return give(builder_.new_array(*objects, length, id));
}

bool Intrinsics::array_length() {
  assume(emit_.is_non_null(argument(0)));
  assume({NotEqual,
          builder_.load_from_class(BasicType::Byte, emit_.class_of(argument(0)), offsetof(Class, element_size)),
          emit_.i32_constant(0)});
  return give(emit_.length_of(argument(0)));
}

bool Intrinsics::is_instance() {
  if (Class* type = class_argument(0)) {
    if (type->is_primitive()) return give(false);
    builder_.instance_of(argument(1), *type, nullptr);
    return true;
  }
  std::vector<Position> failures{builder_.split_off_null(argument(1), nullptr)};
  builder_.test_subtype_dynamically(emit_.class_of(argument(1)), class_id_of_mirror(argument(0)), &failures);
  give(true);
  builder_.rejoin(failures);
  return give(false);
}

bool Intrinsics::cast() {
  Class* type = class_argument(0);
  // The library words the exception, so a cast that has failed here is no longer an intrinsic.
  if (type == nullptr || type->is_primitive() || builder_.has_failed(Trap::Exception)) return false;
  builder_.check_cast(argument(1), *type, nullptr);
  return give(argument(1));
}

bool Intrinsics::is_assignable_from() {
  if (class_argument(0) != nullptr && class_argument(1) != nullptr)
    return give(class_argument(1)->is_subtype_of(*class_argument(0)));
  assume(emit_.is_non_null(argument(1)));
  std::vector<Position> failures;
  builder_.test_subtype_dynamically(class_id_of_mirror(argument(1)), class_id_of_mirror(argument(0)), &failures);
  give(true);
  builder_.rejoin(failures);
  return give(false);
}

// Known if the caller-sensitive method was inlined into an ordinary one.
bool Intrinsics::caller_class() {
  if (builder_.caller_ == nullptr || !builder_.body_.method->hints.has(Hints::kCallerSensitive)) return false;
  const Method& caller = *builder_.caller_->body_.method;
  const std::string_view name = caller.holder->name->view();
  if (caller.hints.has(Hints::kHidden | Hints::kLambdaForm) || name.starts_with("jdk/internal/reflect/") ||
      name.starts_with("java/lang/reflect/"))
    return false;
  return give(emit_.object(caller.holder->mirror()));
}

bool Intrinsics::current_thread() {
  Node* thread = from_thread(BasicType::Reference, offsetof(Thread, java_thread));
  thread->object = {lib::Thread, false, true};
  return give(thread);
}

bool Intrinsics::current_carrier_thread() {
  return give(from_thread(BasicType::Reference, offsetof(Thread, carrier_thread)));
}

bool Intrinsics::scoped_value_cache() {
  return give(from_thread(BasicType::Reference, offsetof(Thread, scoped_value_cache)));
}

bool Intrinsics::set_scoped_value_cache() {
  emit_.store(BasicType::Reference, {Space::Thread, nullptr, offsetof(Thread, scoped_value_cache), kAnyAlias},
              argument(0));
  return give(nullptr);
}

bool Intrinsics::nothing() { return give(nullptr); }

bool Intrinsics::refers_to() {
  Node* referent = emit_.load(BasicType::Reference,
                              {Space::Heap, argument(0), static_cast<i32>(lib::Reference_referent.offset), kAnyAlias});
  return give(emit_.boolean({Equal, referent, argument(1)}));
}

bool Intrinsics::keep_alive() {
  emit_.append({.op = Op::KeepAlive}, {argument(0)});
  return give(nullptr);
}

bool Intrinsics::spin_wait() { return give(emit_.append({.op = Op::SpinWait}, {})); }

bool Intrinsics::is_compile_constant() { return give(argument(0)->is_blockless()); }

bool Intrinsics::first_argument() { return give(argument(0)); }

bool Intrinsics::check_index() {
  Node* index = argument(0);
  Node* length = argument(slot_count(index->type));
  assume({GreaterEqual, length, emit_.constant(length->type, 0)});
  assume({Below, index, length});
  return give(index);
}

template <auto Function>
bool Intrinsics::read_clock() {
  return give(builder_.call_leaf(Type::I64, leaf::address_of(Function), {}));
}

template <UnaryOp Operation>
bool Intrinsics::unary() {
  return give(emit_.unary(Operation, argument(0)));
}

template <UnaryOp Operation>
bool Intrinsics::count_bits() {
  Node* count = emit_.unary(Operation, argument(0));
  if (count->type == Type::I64) count = emit_.convert(MachineType::I32, count);
  if (count->op != Op::Constant) count->range = {0, 64};
  return give(count);
}

template <BinaryOp Operation>
bool Intrinsics::multiply_high() {
  return give(emit_.binary(Operation, argument(0), argument(2)));
}

template <Condition Chooses>
bool Intrinsics::choose() {
  Node* first = argument(0);
  Node* second = argument(slot_count(first->type));
  return !is_floating(first->type) && give(emit_.select({Chooses, first, second}, first, second));
}

bool Intrinsics::absolute() {
  Node* value = argument(0);
  if (is_floating(value->type)) return unary<UnaryOp::Abs>();
  return give(emit_.select({Less, value, emit_.constant(value->type, 0)}, emit_.unary(UnaryOp::Neg, value), value));
}

bool Intrinsics::multiply_add() {
  const Type type = argument(0)->type;
  if (!arch::has_fused_multiply_add()) return false;
  return give(emit_.append({.op = Op::MultiplyAdd, .type = type},
                           {argument(0), argument(slot_count(type)), argument(2 * slot_count(type))}));
}

bool Intrinsics::raw_bits() { return give(emit_.bitcast(type_of(target_.return_type), argument(0))); }

}  // namespace dewar::jit
