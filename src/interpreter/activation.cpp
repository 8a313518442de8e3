#include "interpreter/activation.h"

#include "interpreter/handler.h"
#include "runtime/call.h"
#include "runtime/stack/overflow.h"

namespace dewar {
namespace interpreter {
namespace {

// A boundary frame seems to be in a call at this cell, of length 0, so returning to it leaves the activation.
Cell boundary_cell{{static_cast<u16>(Op::leave_activation), length_and_slots(0, 0)}};

// Null if it has thrown.
[[gnu::noinline]] Method* check_entry(Thread& thread, Method& method) {
  const bool needs_selection = std::exchange(thread.execution.callee_needs_selection, false);
  if (!check_stack_room(thread, thread.execution.top_frame->end()).ok()) return nullptr;
  if (!needs_selection) return &method;
  Class& receiver = thread.execution.arguments[0].ref()->type();
  if (Method* selected = select_interface_method(receiver, method)) return selected;
  const Result<Method*> nonpublic = select_nonpublic_method(thread, receiver, method);
  return nonpublic.ok() ? nonpublic.value() : nullptr;
}

}  // namespace

void install_handlers() {
  install_value_handlers();
  install_control_handlers();
  install_object_handlers();
  install_call_handlers();
}

InterpreterFrame* push_boundary(InterpreterFrame& top) {
  InterpreterFrame* boundary = top.push(nullptr, 0);
  boundary->pc = &boundary_cell;
  boundary->depth = 0;
  return boundary;
}

InterpreterExit enter(Thread& thread, Method& method) {
  ExecutionState& state = thread.execution;
  InterpreterFrame* frame = push_boundary(*state.top_frame);
  Slot* sp = frame->operands();
  Method* callee = &method;
  if (state.callee_needs_selection || bits_of_pointer(state.exit_sp) < state.native_stack_limit) [[unlikely]] {
    state.top_frame = frame;
    callee = check_entry(thread, method);
    if (callee == nullptr) return dispatch_exception(thread, frame->pc, sp, nullptr, frame, nullptr);
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (u32 slot = 0; slot < callee->argument_slots; ++slot) *sp++ = state.arguments[slot];
  return invoke_method(thread, frame->pc, sp, nullptr, frame, callee);
}

InterpreterExit resume(Thread& thread, Slot result) {
  InterpreterFrame* frame = thread.execution.top_frame;
  Cell* pc = frame->pc;
  Slot* sp = frame->end();
  const bool repeats = std::exchange(thread.execution.repeats_instruction, false);
  if (thread.pending_exception) [[unlikely]]
    return dispatch_exception(thread, pc, sp, frame->locals(), frame, nullptr);
  if (!repeats) {
    *sp = result;
    sp += result_slots_of(pc);
    pc += length_of(pc);
  }
  return handlers[pc->op](thread, pc, sp, frame->locals(), frame, nullptr);
}

}  // namespace interpreter

Result<Slot> call(Thread& thread, Method& method, std::span<const Slot> arguments) {
  Slot* slot = thread.execution.arguments;
  if (arguments.size() == method.argument_slots) {
    std::ranges::copy(arguments, slot);
  } else {
    auto argument = arguments.begin();
    if (!method.access.is_static()) *slot++ = *argument++;
    for (const std::string_view parameter : Parameters(method.descriptor->view())) {
      *slot = *argument++;
      slot += slot_count(basic_type_of(parameter));
    }
  }
  const Slot result = stubs.call_java(thread, method, method.entry.load(std::memory_order_acquire));
  if (thread.pending_exception) return Thrown{};
  return result;
}

Result<Slot> call_virtual(Thread& thread, Method& method, std::span<const Slot> arguments) {
  const Ref<> receiver = arguments[0].ref();
  if (!receiver) return raise(thread, exception::NullPointer);
  Method* selected = select_method(receiver->type(), method);
  if (selected == nullptr) return raise_selection_error(thread, receiver->type(), method);
  return call(thread, *selected, arguments);
}

}  // namespace dewar
