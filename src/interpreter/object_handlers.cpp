// Fields, arrays, allocation, casts and monitors.
#include <vector>

#include "interpreter/activation.h"
#include "interpreter/handler.h"
#include "object/field_access.h"
#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/call.h"
#include "runtime/classes/instantiation.h"
#include "runtime/classes/loading.h"
#include "runtime/instruction_errors.h"
#include "runtime/threads/monitors.h"

#define REQUIRE_NOT_NULL(reference) \
  if (!(reference)) [[unlikely]]    \
  CONTINUE_IN(throw_null_pointer)

namespace dewar::interpreter {
namespace {

using enum BasicType;
constexpr auto kPlain = std::memory_order_relaxed;
constexpr auto kVolatile = std::memory_order_seq_cst;

COLD_HANDLER(link) {
  frame->pc = pc;
  const Bytecode opcode = static_cast<Bytecode>(frame->body->bytecode[frame->bci()]);
  // A cast of null does not resolve its class (JVMS 6.5). Null and false are the same slot.
  if ((opcode == Bytecode::checkcast || opcode == Bytecode::instanceof) && !sp[-1].ref()) {
    pc[2].count = 1;
    NEXT(3);
  }
  CALL_RUNTIME(link_instruction(thread, *frame->body, frame->bci()));
  DISPATCH();
}

template <BasicType Type>
HANDLER(get_field) {
  const Ref<> object = sp[-1].ref();
  REQUIRE_NOT_NULL(object);
  sp[-1] = load_value(object, pc[2].count, Type, kPlain);
  sp += slot_count(Type) - 1;
  NEXT(3);
}

HANDLER(load_and_get_word) {
  const Ref<> object = locals[pc->operand].ref();
  if (!object) [[unlikely]] {
    *sp++ = object;
    NEXT(1);
  }
  *sp++ = object->get<i32>(pc[3].count);
  NEXT(4);
}

template <BasicType Type>
HANDLER(put_field) {
  Slot* operands = sp - 1 - slot_count(Type);
  REQUIRE_NOT_NULL(operands[0].ref());
  store_value(operands[0].ref(), pc[2].count, Type, operands[1], kPlain);
  sp = operands;
  NEXT(3);
}

HANDLER(get_volatile_field) {
  const Field& field = *link_of(pc).field;
  REQUIRE_NOT_NULL(sp[-1].ref());
  sp[-1] = load_value(sp[-1].ref(), field.offset, field.type, kVolatile);
  sp += slot_count(field.type) - 1;
  NEXT(3);
}

HANDLER(put_volatile_field) {
  const Field& field = *link_of(pc).field;
  Slot* operands = sp - 1 - slot_count(field.type);
  REQUIRE_NOT_NULL(operands[0].ref());
  store_value(operands[0].ref(), field.offset, field.type, operands[1], kVolatile);
  sp = operands;
  NEXT(3);
}

HANDLER(get_static_word) {
  *sp++ = link_of(pc).field->holder->mirror()->get<i32>(pc[2].count);
  NEXT(3);
}

HANDLER(get_static) {
  const Field& field = *link_of(pc).field;
  CALL_RUNTIME(initialize(thread, *field.holder));
  *sp = load_value(field.holder->mirror(), field.offset, field.type, kVolatile);
  sp += slot_count(field.type);
  NEXT(3);
}

HANDLER(put_static) {
  const Field& field = *link_of(pc).field;
  CALL_RUNTIME(initialize(thread, *field.holder));
  sp -= slot_count(field.type);
  if (field.access.is_volatile()) {
    store_value(field.holder->mirror(), field.offset, field.type, *sp, kVolatile);
  } else {
    store_value(field.holder->mirror(), field.offset, field.type, *sp, kPlain);
  }
  NEXT(3);
}

// The array and the index are the top operands.
COLD_HANDLER(throw_for_element) {
  const Ref<Array> array = sp[-2].ref<Array>();
  REQUIRE_NOT_NULL(array);
  THROW(raise_out_of_bounds(thread, sp[-1].as<i32>(), array->length));
}

bool has_element(const Slot* operands) {
  const Ref<Array> array = operands[0].ref<Array>();
  return array && operands[1].as<u32>() < static_cast<u32>(array->length);
}

size_t element_offset(BasicType type, Slot index) {
  return Array::elements_offset(size_of(type)) + size_t{size_of(type)} * index.as<u32>();
}

template <BasicType Type>
HANDLER(load_element) {
  if (!has_element(sp - 2)) [[unlikely]]
    CONTINUE_IN(throw_for_element);
  sp[-2] = load_value(sp[-2].ref(), element_offset(Type, sp[-1]), Type, kPlain);
  sp += static_cast<i32>(slot_count(Type)) - 2;
  NEXT(1);
}

COLD_HANDLER(throw_array_store) {
  THROW(raise(thread, exception::ArrayStore, "%s", sp[0].ref()->type().external_name().c_str()));
}

template <BasicType Type>
HANDLER(store_element) {
  sp -= slot_count(Type);
  if (!has_element(sp - 2)) [[unlikely]]
    CONTINUE_IN(throw_for_element);
  const Ref<> array = sp[-2].ref();
  Slot value = *sp;
  if constexpr (Type == Reference) {
    if (value.ref() && !value.ref()->type().is_subtype_of(*array->type().component)) [[unlikely]]
      CONTINUE_IN(throw_array_store);
  } else if constexpr (Type == Byte) {
    if (array->type().component->basic_type == Boolean) value = value.as<i32>() & 1;
  }
  store_value(array, element_offset(Type, sp[-1]), Type, value, kPlain);
  sp -= 2;
  NEXT(1);
}

HANDLER(array_length) {
  REQUIRE_NOT_NULL(sp[-1].ref());
  sp[-1] = sp[-1].ref<Array>()->length;
  NEXT(1);
}

COLD_HANDLER(new_checked) {
  *sp = CALL_RUNTIME(instantiate(thread, *link_of(pc).type));
  ++sp;
  NEXT(3);
}

HANDLER(new_quick) {
  const Class& type = *link_of(pc).type;
  const Ref<> object = thread.allocation_buffer.try_allocate(type.instance_size);
  if (!object) [[unlikely]]
    CONTINUE_IN(new_checked);
  object->status.store(type.id(), kPlain);
  *sp++ = object;
  NEXT(3);
}

HANDLER(new_primitive_array) {
  sp[-1] = CALL_RUNTIME(new_array(thread, class_with_id(pc[1].count), sp[-1].as<i32>()));
  NEXT(2);
}

HANDLER(new_reference_array) {
  sp[-1] = CALL_RUNTIME(new_array(thread, *link_of(pc).type, sp[-1].as<i32>()));
  NEXT(3);
}

[[gnu::noinline]] Result<Ref<Array>> new_array_of_lengths(Thread& thread, Class& type, std::span<Slot> operands) {
  std::vector<i32> lengths;
  for (const Slot operand : operands) lengths.push_back(operand.as<i32>());
  return new_multi_array(thread, type, lengths);
}

HANDLER(new_nested_arrays) {
  Slot* lengths = sp - pc[2].count;
  *lengths = CALL_RUNTIME(new_array_of_lengths(thread, *link_of(pc).type, {lengths, sp}));
  sp = lengths + 1;
  NEXT(4);
}

// Profiles the operand, and tests it if it is not null.
[[gnu::always_inline]] inline bool test_type(TypeSite& site, Ref<> object, bool if_null) {
  if (!object) {
    site.operands.saw_null = true;
    return if_null;
  }
  site.operands.record(object->class_id());
  return object->type().is_subtype_of(*site.type);
}

COLD_HANDLER(throw_class_cast) { THROW(raise_class_cast(thread, sp[-1].ref()->type(), *link_of(pc).type_site->type)); }

HANDLER(check_cast) {
  if (!test_type(*link_of(pc).type_site, sp[-1].ref(), true)) [[unlikely]]
    CONTINUE_IN(throw_class_cast);
  NEXT(3);
}

HANDLER(instance_of) {
  sp[-1] = test_type(*link_of(pc).type_site, sp[-1].ref(), false);
  NEXT(3);
}

HANDLER(throw_object) {
  REQUIRE_NOT_NULL(sp[-1].ref());
  THROW(rethrow(thread, sp[-1].ref()));
}

HANDLER(enter_monitor) {
  REQUIRE_NOT_NULL(sp[-1].ref());
  save(thread, pc, --sp, frame);
  monitor_enter(thread, sp->ref(), Blocking::MayUnmount);
  NEXT(1);
}

HANDLER(exit_monitor) {
  REQUIRE_NOT_NULL(sp[-1].ref());
  if (!monitor_exit(thread, sp[-1].ref())) [[unlikely]] {
    THROW(raise(thread, exception::IllegalMonitorState, "current thread is not owner"));
  }
  --sp;
  NEXT(1);
}

}  // namespace

COLD_HANDLER(throw_null_pointer) { THROW(raise(thread, exception::NullPointer)); }

void install_object_handlers() {
  install(Op::link, {link});
  install(Op::load_and_get_word, {load_and_get_word});
  install(Op::getfield_first,
          {get_field<Reference>, get_field<Int>, get_field<Long>, get_field<Byte>, get_field<Char>, get_field<Short>});
  install(Op::putfield_first, {put_field<Reference>, put_field<Int>, put_field<Long>, put_field<Byte>, put_field<Char>,
                               put_field<Short>, put_field<Boolean>});
  install(Op::getstatic_word, {get_static_word, get_static, put_static, get_volatile_field, put_volatile_field});
  install(Op::iaload, {load_element<Int>, load_element<Long>, load_element<Int>, load_element<Long>,
                       load_element<Reference>, load_element<Byte>, load_element<Char>, load_element<Short>});
  install(Op::iastore, {store_element<Int>, store_element<Long>, store_element<Int>, store_element<Long>,
                        store_element<Reference>, store_element<Byte>, store_element<Char>, store_element<Char>});
  install(Op::new_quick, {new_quick, new_checked});
  install(Op::newarray, {new_primitive_array, new_reference_array, array_length, throw_object, check_cast, instance_of,
                         enter_monitor, exit_monitor});
  install(Op::multianewarray, {new_nested_arrays});
}

}  // namespace dewar::interpreter
