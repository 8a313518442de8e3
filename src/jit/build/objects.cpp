// Fields, array elements, allocation and monitors.
#include "jit/build/method_builder.h"
#include "object/library.h"
#include "runtime/classes/loading.h"
#include "runtime/threads/thread.h"

namespace dewar::jit {
namespace {

using Space = Access::Space;

Location location_of(const Field& field, Node* object) {
  // A referent can be cleared at any poll.
  const bool is_weak = field.holder == lib::Reference;
  const Alias alias = field.access.is_volatile() || is_weak ? kAnyAlias
                      : RuntimeView::is_immutable(field)    ? kImmutable
                                                            : alias_of(field);
  return {Space::Heap, object, static_cast<i32>(field.offset), alias};
}

}  // namespace

// Code that is compiled while a class is being initialised may run on the initialising thread, or after it has
// finished.
void MethodBuilder::require_initialized(Class& type) {
  if (emit_.runtime.is_initialized(type)) return;
  for (const MethodBuilder* builder = this; builder != nullptr; builder = builder->caller_) {
    const Method& running = *builder->body_.method;
    if (running.holder == &type && running.access.is_static()) return;
  }
  Node* id = emit_.class_id(type);
  Node* state = emit_.load(BasicType::Byte, {Space::Class, id, offsetof(Class, state), kAnyAlias});
  std::vector<Position> ready{
      emit_.split({Condition::NotEqual, state, emit_.i32_constant(static_cast<i32>(ClassState::Initialized))}, 0.5F)};
  Node* owner = emit_.load(BasicType::Long, {Space::Class, id, offsetof(Class, initializing_thread), kAnyAlias});
  Node* self = emit_.load(BasicType::Long, {Space::Thread, nullptr, offsetof(Thread, execution.thread), kAnyAlias});
  emit_.guard({Condition::Equal, owner, self}, Trap::Uninitialized, state_before());
  rejoin(ready);
}

void MethodBuilder::build_field_access() {
  const Bytecode opcode = instruction_.opcode();
  const Field& field = *link_of(cell()).field;
  emit_.runtime.depend_on(*field.holder);
  Node* value = opcode == Bytecode::putfield || opcode == Bytecode::putstatic ? pop(type_of(field.type)) : nullptr;
  Node* object = field.access.is_static() ? emit_.object(field.holder->mirror()) : pop();
  field.access.is_static() ? require_initialized(*field.holder) : require_non_null(object);
  value != nullptr ? store_field(field, object, value) : push(load_field(field, object));
}

Node* MethodBuilder::load_field(const Field& field, Node* object) {
  if (const Ref<> known = Emitter::object_in(object)) {
    if (const std::optional<Slot> value = emit_.runtime.constant_field(field, known)) {
      Node* constant = emit_.constant(field.type, *value);
      if (field.hints.has(Hints::kStable) && constant->is_object())
        constant->stable_dimensions = field.descriptor->view().find_first_not_of('[');
      return constant;
    }
  }
  const u32 first_new_id = emit_.graph.node_count;
  Node* value = emit_.load(field.type, location_of(field, object));
  if (value->id >= first_new_id) Emitter::declare(value, *field.holder, field.descriptor->view());
  if (field.holder == lib::String && field.offset == lib::String_coder.offset && value->op == Op::Load)
    value->range = {0, 1};
  if (field.access.is_volatile()) emit_.fence(false);
  return value;
}

void MethodBuilder::store_field(const Field& field, Node* object, Node* value) {
  if (field.access.is_volatile()) emit_.fence(false);
  emit_.store(field.type, location_of(field, object),
              field.type == BasicType::Boolean ? emit_.narrow(field.type, value) : value);
  if (field.access.is_volatile()) emit_.fence(true);
}

Location MethodBuilder::checked_element(Node* array, Node* index, BasicType type) {
  require_non_null(array);
  Node* length = emit_.length_of(array);
  require({Condition::Below, index, length}, RuntimeFunction::ThrowOutOfBounds, {index, length});
  const u32 size = size_of(type);
  return {Space::Heap,
          array,
          static_cast<i32>(Array::elements_offset(size)),
          alias_of_elements(type),
          index,
          static_cast<u8>(std::countr_zero(size))};
}

void MethodBuilder::build_element_load(BasicType type) {
  Node* index = pop();
  Node* array = pop();
  if (array->stable_dimensions > 0 && index->op == Op::Constant) {
    const auto value =
        emit_.runtime.constant_element(Emitter::object_in(array).as<Array>(), static_cast<i32>(index->value));
    if (value) {
      Node* constant = emit_.constant(type, *value);
      if (constant->is_object() && array->stable_dimensions > 1)
        constant->stable_dimensions = array->stable_dimensions - 1;
      return push(constant);
    }
  }
  Node* element = emit_.load(type, checked_element(array, index, type));
  if (type == BasicType::Reference) {
    const Class* array_class = emit_.type_of(array).type;
    if (array_class != nullptr && array_class->is_array()) emit_.learn_type(element, {array_class->component});
  }
  push(element);
}

void MethodBuilder::build_element_store(BasicType type) {
  Node* value = pop(type_of(type));
  Node* index = pop();
  Node* array = pop();
  const Location location = checked_element(array, index, type);
  if (type == BasicType::Reference) check_array_store(array, value);
  if (type == BasicType::Byte && !value->range.is_within(0, 1)) {
    const Test holds_booleans{Condition::Equal, emit_.class_of(array),
                              emit_.class_id(primitive_array_class(BasicType::Boolean))};
    value =
        emit_.binary(BinaryOp::And, value, emit_.select(holds_booleans, emit_.i32_constant(1), emit_.i32_constant(-1)));
  }
  emit_.store(type, location, value);
}

Node* MethodBuilder::new_instance(Class& type) {
  emit_.runtime.depend_on(type);
  return emit_.append({.op = Op::NewInstance,
                       .type = Type::Ref,
                       .value = type.instance_size,
                       .state = state_before(),
                       .object = {&type, true, true}},
                      {emit_.class_id(type)});
}

Node* MethodBuilder::new_array(Class& type, Node* length, Node* actual) {
  if (actual == nullptr) actual = emit_.class_id(type);
  return emit_.append({.op = Op::NewArray,
                       .type = Type::Ref,
                       .value = type.element_size,
                       .state = state_before(),
                       .object = {&type, Emitter::class_in(actual) == &type, true}},
                      {actual, length});
}

void MethodBuilder::build_allocation() {
  const Bytecode opcode = instruction_.opcode();
  if (opcode == Bytecode::newarray) return push(new_array(primitive_array_class(instruction_.element_type()), pop()));
  Class& type = *link_of(cell()).type;
  if (opcode == Bytecode::anewarray) return push(new_array(type, pop()));
  if (opcode == Bytecode::new_) {
    require_initialized(type);
    return push(new_instance(type));
  }
  const u32 dimensions = instruction_.dimensions();
  std::vector<Node*> arguments{emit_.class_id(type), emit_.i32_constant(static_cast<i32>(dimensions))};
  depth_ -= dimensions;
  arguments.insert(arguments.end(), stack_top(), stack_top() + dimensions);
  if (arguments.size() > kMaxArgumentSlots) return fail("too many dimensions");
  push(emit_.append({.op = Op::CallRuntime,
                     .type = Type::Ref,
                     .value = static_cast<i64>(RuntimeFunction::NewMultiArray),
                     .state = state_in_call(),
                     .object = {&type, true, true}},
                    arguments));
}

// An object becomes finalisable when Object's constructor completes (JLS 12.6.1).
void MethodBuilder::register_finalizer() {
  Node* object = local(0);
  Node* id = emit_.class_of(object);
  const Class* known = Emitter::class_in(id);
  Node* has_finalizer = known != nullptr ? emit_.i32_constant(known->has_finalizer ? 1 : 0)
                                         : load_from_class(BasicType::Boolean, id, offsetof(Class, has_finalizer));
  const Test is_ordinary{Condition::Equal, has_finalizer, emit_.i32_constant(0)};
  if (!has_failed(Trap::Type)) return emit_.guard(is_ordinary, Trap::Type, state_before());
  const Position finalizable = emit_.split(is_ordinary, 0.999F);
  defer(deferred_);
  emit_.here = finalizable;
  Method& registration = *lib::Finalizer_register_object;
  call(Op::Call, emit_.method(registration), registration, {&object, 1});
  if (!deferred_.empty()) merge(deferred_, bci_);
}

void MethodBuilder::enter_monitor(Node* object, FrameState* state) {
  emit_.append({.op = Op::MonitorEnter, .state = state}, {object});
}

void MethodBuilder::exit_monitor(Node* object, FrameState* state) {
  emit_.append({.op = Op::MonitorExit, .state = state}, {object});
}

}  // namespace dewar::jit
