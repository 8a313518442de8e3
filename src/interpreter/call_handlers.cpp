// Calls, returns and the search for exception handlers.
#include "interpreter/activation.h"
#include "interpreter/handler.h"
#include "jit/policy.h"
#include "object/library.h"
#include "runtime/arithmetic.h"
#include "runtime/call.h"
#include "runtime/classes/catch_types.h"
#include "runtime/classes/loading.h"
#include "runtime/stack/overflow.h"
#include "runtime/threads/monitors.h"

// Makes the caller current, with the callee's arguments gone from its stack.
#define POP_FRAME()         \
  sp = locals;              \
  frame = frame->caller();  \
  locals = frame->locals(); \
  pc = frame->pc

namespace dewar::interpreter {
namespace {

// `sp` is at the first argument.
[[gnu::noinline]] HANDLER(call_compiled) {
  Slot* arguments = thread.execution.arguments;
  // A fixed copy has no branches; what lies beyond the arguments is harmless.
  constexpr u32 kUsual = std::size(arch::kArgumentRegisters);
  // Slot by slot, because a wider load could not be forwarded from the stores that have just pushed them.
  for (u32 slot = 0; slot < kUsual; ++slot) arguments[slot] = std::atomic_ref(sp[slot]).load(std::memory_order_relaxed);
  if (callee->argument_slots > kUsual) [[unlikely]]
    std::copy(sp + kUsual, sp + callee->argument_slots, arguments + kUsual);
  thread.execution.top_frame = frame;
  return {callee};
}

COLD_HANDLER(prepare_callee) {
  cells_of(callee->body());
  CONTINUE_IN(invoke_method);
}

// The frame at `sp` would pass the limit.
COLD_HANDLER(push_frame_at_limit) {
  MethodBody& body = callee->body();
  CALL_RUNTIME(check_stack_room(thread, sp + body.max_locals));
  locals = sp;
  frame = frame->push(&body, body.max_locals);
  sp = frame->operands();
  pc = cells_of(body) + kEntryBci;
  DISPATCH();
}

[[gnu::always_inline]] inline HANDLER(invoke) {
  Slot* arguments = sp - callee->argument_slots;
  frame->pc = pc;
  frame->depth = arguments - frame->operands();
  if (callee->entry.load(std::memory_order_acquire) != interpreter_entry_point) {
    sp = arguments;
    CONTINUE_IN(call_compiled);
  }
  MethodBody* body = callee->current_body.load(std::memory_order_acquire);
  Cell* cells = body != nullptr ? body->cells.load(std::memory_order_acquire) : nullptr;
  if (cells == nullptr) [[unlikely]]
    CONTINUE_IN(prepare_callee);
  if (arguments + body->max_locals > thread.execution.side_stack_limit) [[unlikely]] {
    sp = arguments;
    CONTINUE_IN(push_frame_at_limit);
  }
  locals = arguments;
  frame = frame->push(body, body->max_locals);
  sp = frame->operands();
  pc = cells;
  body->heat_budget -= jit::kHeatOfCall;
  if (body->heat_budget < 0 || callee->access.is_synchronized() || thread.poll_requested()) [[unlikely]]
    pc += kEntryBci;
  DISPATCH();
}

HANDLER(method_entry) {
  save(thread, pc, sp, frame);
  thread.poll();
  callee = frame->body->method;
  if (frame->body->heat_budget < 0 && jit::on_hot_method(thread, *frame->body)) {
    POP_FRAME();
    CONTINUE_IN(call_compiled);
  }
  if (callee->access.is_synchronized()) {
    frame->lock = callee->access.is_static() ? callee->holder->mirror() : locals[0].ref();
    monitor_enter(thread, frame->lock, Blocking::MayUnmount);
  }
  NEXT(1);
}

Ref<> receiver_of(const Method& method, Slot* sp) { return (sp - method.argument_slots)->ref(); }

HANDLER(call_static) {
  callee = link_of(pc).method;
  CONTINUE_IN(invoke);
}

COLD_HANDLER(call_static_uninitialized) {
  callee = link_of(pc).method;
  CALL_RUNTIME(initialize(thread, *callee->holder));
  if (callee->holder->is_initialized()) pc->op = static_cast<u16>(Op::call_static);
  CONTINUE_IN(invoke_method);
}

HANDLER(call_square_root) {
  sp[-2] = std::sqrt(sp[-2].as<double>());
  NEXT(3);
}

HANDLER(call_direct) {
  callee = link_of(pc).method;
  if (!receiver_of(*callee, sp)) [[unlikely]]
    CONTINUE_IN(throw_null_pointer);
  CONTINUE_IN(invoke);
}

HANDLER(call_virtual) {
  CallSite& site = *link_of(pc).call_site;
  const Ref<> receiver = receiver_of(*site.call.method, sp);
  if (!receiver) [[unlikely]]
    CONTINUE_IN(throw_null_pointer);
  site.receivers.record(receiver->class_id());
  callee = receiver->type().vtable()[site.call.method->vtable_index];
  CONTINUE_IN(invoke);
}

[[gnu::noinline]] Thrown raise_wrong_receiver(Thread& thread, InterpreterFrame& frame, Class& actual, Class& required) {
  const std::string actual_name = actual.external_name();
  const std::string required_name = required.external_name();
  if (Instruction(frame.body->bytecode, frame.bci()).opcode() == Bytecode::invokespecial) {
    return raise(thread, exception::IllegalAccess,
                 "Receiver class %s must be the current class or a subtype of interface %s", actual_name.c_str(),
                 required_name.c_str());
  }
  return raise(thread, exception::IncompatibleClassChange, "Class %s does not implement the requested interface %s",
               actual_name.c_str(), required_name.c_str());
}

// Calls what the receiver selects for `callee`.
[[gnu::noinline]] HANDLER(select_and_invoke) {
  const Ref<> receiver = receiver_of(*callee, sp);
  if (!receiver) [[unlikely]]
    CONTINUE_IN(throw_null_pointer);
  Method* selected = select_method(receiver->type(), *callee);
  if (selected == nullptr) [[unlikely]] {
    sp -= callee->argument_slots;
    selected = CALL_RUNTIME(select_nonpublic_method(thread, receiver->type(), *callee));
    sp += callee->argument_slots;
  }
  callee = selected;
  CONTINUE_IN(invoke);
}

[[gnu::noinline]] HANDLER(call_checked_slowly) {
  CallSite& site = *link_of(pc).call_site;
  Class& type = receiver_of(*callee, sp)->type();
  Class* required = site.call.required_receiver;
  if (required != nullptr && !type.is_subtype_of(*required)) [[unlikely]] {
    THROW(raise_wrong_receiver(thread, *frame, type, *required));
  }
  site.receivers.record(type.id());
  if (site.call.dispatch == Dispatch::Direct) CONTINUE_IN(invoke_method);
  CONTINUE_IN(select_and_invoke);
}

HANDLER(call_checked) {
  CallSite& site = *link_of(pc).call_site;
  callee = site.call.method;
  const Ref<> receiver = receiver_of(*callee, sp);
  if (!receiver) [[unlikely]]
    CONTINUE_IN(throw_null_pointer);
  // A class in the profile has passed the check, and what it selected is most often first in its table.
  DispatchTable& table = *receiver->type().dispatch_table.load(std::memory_order_acquire);
  const DispatchTable::Entry& entry = table.entries()[callee->selector & table.mask];
  if (site.receivers.classes[0] != receiver->class_id() || entry.declared.load(std::memory_order_acquire) != callee ||
      site.call.dispatch != Dispatch::Interface)
    CONTINUE_IN(call_checked_slowly);
  ++site.receivers.counts[0];
  callee = entry.target;
  CONTINUE_IN(invoke);
}

HANDLER(call_with_appendix) {
  const LinkedCall& call = link_of(pc).call_site->call;
  callee = call.method;
  frame->pc = pc;
  const bool has_receiver = frame->body->bytecode[frame->bci()] == static_cast<u8>(Bytecode::invokevirtual);
  if (has_receiver && !receiver_of(*callee, sp + 1)) [[unlikely]]
    CONTINUE_IN(throw_null_pointer);
  if (!callee->holder->is_initialized()) [[unlikely]]
    CALL_RUNTIME(initialize(thread, *callee->holder));
  *sp++ = *call.appendix;
  CONTINUE_IN(invoke);
}

HANDLER(invoke_basic_body) {
  const Ref<> handle = locals[0].ref();
  POP_FRAME();
  callee = &method_of_member_name(lib::LambdaForm_vmentry.get(lib::MethodHandle_form.get(handle)));
  sp += callee->argument_slots;
  CONTINUE_IN(invoke);
}

HANDLER(link_to_body) {
  const Method& linker = *frame->body->method;
  const Ref<> target = locals[linker.argument_slots - 1].ref();
  if (linker.kind == MethodKind::LinkToNative) {
    callee = &downcall_of(target);
    POP_FRAME();
    CONTINUE_IN(call_compiled);
  }
  callee = &method_of_member_name(target);
  if (linker.kind != MethodKind::LinkToStatic && !locals[0].ref()) [[unlikely]]
    CONTINUE_IN(throw_null_pointer);
  POP_FRAME();
  sp += callee->argument_slots;
  if (linker.kind == MethodKind::LinkToStatic || linker.kind == MethodKind::LinkToSpecial) CONTINUE_IN(invoke);
  CONTINUE_IN(select_and_invoke);
}

COLD_HANDLER(abstract_body) {
  // The caller's instruction throws, so the stack trace has no frame for the missing method.
  callee = frame->body->method;
  POP_FRAME();
  THROW(raise_selection_error(thread, sp->ref()->type(), *callee));
}

[[gnu::noinline]] Result<void> unlock(Thread& thread, InterpreterFrame& frame) {
  if (monitor_exit(thread, std::exchange(frame.lock, nullptr))) return {};
  thread.pending_exception = nullptr;
  return raise(thread, exception::IllegalMonitorState, "current thread is not owner");
}

template <u32 Slots>
COLD_HANDLER(unlock_and_return);

template <u32 Slots>
HANDLER(return_value) {
  if (frame->lock) [[unlikely]]
    CONTINUE_IN(unlock_and_return<Slots>);
  const Slot result = *(sp - Slots);
  POP_FRAME();
  if constexpr (Slots > 0) *sp = result;
  sp += Slots;
  NEXT(length_of(pc));
}

template <u32 Slots>
COLD_HANDLER(unlock_and_return) {
  CALL_RUNTIME(unlock(thread, *frame));
  CONTINUE_IN(return_value<Slots>);
}

HANDLER(return_narrow) {
  const auto type = static_cast<BasicType>(pc->operand);
  sp[-1] = type == BasicType::Boolean ? sp[-1].as<i32>() & 1 : java::narrow(type, sp[-1].as<i32>());
  CONTINUE_IN(return_value<1>);
}

COLD_HANDLER(register_finalizer) {
  callee = lib::Finalizer_register_object;
  *sp++ = locals[0];
  CONTINUE_IN(invoke_method);
}

HANDLER(finish_construction) {
  if (locals[0].ref()->type().has_finalizer) [[unlikely]]
    CONTINUE_IN(register_finalizer);
  CONTINUE_IN(return_value<0>);
}

HANDLER(native_body) {
  callee = frame->body->method;
  if (CALL_RUNTIME(bind_native(thread, *callee))) {
    POP_FRAME();
    CONTINUE_IN(call_compiled);
  }
  const u32 slots = slot_count(callee->return_type);
  const Slot result = CALL_RUNTIME(call_native(thread, *callee, locals));
  if (frame->lock) [[unlikely]]
    CALL_RUNTIME(unlock(thread, *frame));
  POP_FRAME();
  *sp = result;
  sp += slots;
  NEXT(length_of(pc));
}

HANDLER(leave_activation) {
  thread.execution.top_frame = frame->caller();
  return {nullptr, *frame->operands()};
}

// The handler in this frame for the pending exception, or null. Resolving a catch type may replace the exception.
[[gnu::noinline]] Cell* find_handler(Thread& thread, InterpreterFrame& frame) {
  MethodBody& body = *frame.body;
  const i32 bci = frame.bci();
  for (u32 index = 0; index < body.handlers.size(); ++index) {
    const ExceptionHandler& handler = body.handlers[index];
    if (bci < handler.start_bci || bci >= handler.end_bci) continue;
    if (handler.catch_type != 0 && !catches_pending_exception(thread, body, handler.catch_type)) continue;
    handler_reached(cells_of(body), index) = 1;
    return cells_of(body) + handler.handler_bci;
  }
  return nullptr;
}

}  // namespace

HANDLER(invoke_method) { CONTINUE_IN(invoke); }

COLD_HANDLER(enter_compiled_loop) {
  // The loop's code takes over the lock. It reads the locals before anything can overwrite them.
  Slot* arguments = thread.execution.arguments;
  arguments[0] = Slot::from_bits(bits_of_pointer(locals));
  arguments[1] = frame->lock;
  thread.execution.top_frame = frame->caller();
  return {callee};
}

COLD_HANDLER(dispatch_exception) {
  while (!frame->is_boundary()) {
    sp = frame->operands();
    save(thread, pc, sp, frame);
    if (Cell* handler = find_handler(thread, *frame)) {
      thread.poll();  // A handler that covers itself makes a loop with no branch.
      *sp++ = take_exception(thread);
      pc = handler;
      DISPATCH();
    }
    if (frame->lock) static_cast<void>(unlock(thread, *frame));
    POP_FRAME();
  }
  CONTINUE_IN(leave_activation);
}

void install_call_handlers() {
  install(Op::call_static, {call_static, call_static_uninitialized, call_square_root, call_direct, call_virtual,
                            call_checked, call_with_appendix});
  install(Op::ireturn,
          {return_value<1>, return_value<2>, return_value<1>, return_value<2>, return_value<1>, return_value<0>});
  install(Op::return_narrow, {return_narrow, finish_construction});
  install(Op::method_entry,
          {method_entry, native_body, abstract_body, invoke_basic_body, link_to_body, leave_activation});
}

}  // namespace dewar::interpreter
