#include "jit/deoptimization.h"

#include "interpreter/activation.h"
#include "jit/policy.h"
#include "runtime/code/frame_values.h"
#include "runtime/threads/monitors.h"

namespace dewar::jit {
namespace {

Slot read_value(const StackWalker& frame, const FrameValue& value) {
  Slot slot;
  switch (value.where) {
    case FrameValue::Where::Register: slot = frame.registers()->values[value.payload]; break;
    case FrameValue::Where::Stack: slot = frame.stack_slot(value.payload); break;
    case FrameValue::Where::Constant: slot = Slot::from_bits(value.payload); break;
    case FrameValue::Where::ObjectSlot: slot = frame.code().slot(value.payload); break;
  }
  return value.is_wide ? slot : Slot(slot.as<i32>());
}

// Pushes the frames of a scope's callers and then its own. Values that are not listed are dead, and become null.
InterpreterFrame* push_scope(InterpreterFrame* boundary, const StackWalker& frame, u32 index, FrameValueReader values) {
  const Scope& scope = frame.code().object.scopes[index];
  FrameValue value;
  InterpreterFrame* caller = boundary;
  if (scope.caller != kNoIndex) {
    FrameValueReader callers_values = values;
    while (callers_values.read(value)) {
    }
    caller = push_scope(boundary, frame, scope.caller, callers_values);
  }
  MethodBody& body = frame.code().body_in(scope.body_slot);
  InterpreterFrame* interpreted = caller->push(&body, body.max_locals);
  interpreted->pc = cells_of(body) + scope.bci;
  interpreted->depth = scope.operand_count;
  std::fill_n(interpreted->locals(), body.max_locals, Slot());
  std::fill_n(interpreted->operands(), scope.operand_count, Slot());
  while (values.read(value)) {
    const u32 local = value.position - FrameValue::kFirstLocalPosition;
    if (value.position == FrameValue::kLockPosition) {
      interpreted->lock = read_value(frame, value).ref();
    } else if (local < body.max_locals) {
      interpreted->locals()[local] = read_value(frame, value);
    } else {
      interpreted->operands()[local - body.max_locals] = read_value(frame, value);
    }
  }
  return interpreted;
}

// A catch type that is not resolved yet might match.
bool may_catch(const MethodBody& body, i32 bci, const Class& thrown) {
  return std::ranges::any_of(body.handlers, [&](const ExceptionHandler& handler) {
    if (bci < handler.start_bci || bci >= handler.end_bci) return false;
    const Class* caught = handler.catch_type != 0 ? resolved_class(*body.pool, handler.catch_type) : nullptr;
    return caught == nullptr || thrown.is_subtype_of(*caught);
  });
}

bool any_scope_may_catch(const StackWalker& frame, const PcDescriptor& descriptor, const Class& thrown) {
  const InstalledCode& code = frame.code();
  for (u32 index = descriptor.scope; index != kNoIndex; index = code.object.scopes[index].caller) {
    const Scope& scope = code.object.scopes[index];
    if (may_catch(code.body_in(scope.body_slot), scope.bci, thrown)) return true;
  }
  return false;
}

void release_method_locks(Thread& thread, const StackWalker& frame, const PcDescriptor& descriptor) {
  const CodeObject& object = frame.code().object;
  FrameValueReader values(&object.values[descriptor.values]);
  for (u32 index = descriptor.scope; index != kNoIndex; index = object.scopes[index].caller) {
    for (FrameValue value; values.read(value);) {
      if (value.position == FrameValue::kLockPosition)
        static_cast<void>(monitor_exit(thread, read_value(frame, value).ref()));
    }
  }
}

}  // namespace

Continuation deoptimize(Thread& thread, const StackWalker& frame, Trap trap) {
  InstalledCode& code = frame.code();
  const PcDescriptor& descriptor = frame.descriptor();
  InterpreterFrame* boundary = interpreter::push_boundary(*frame.interpreted());
  InterpreterFrame* top =
      push_scope(boundary, frame, descriptor.scope, FrameValueReader(&code.object.values[descriptor.values]));
  thread.execution.top_frame = top;
  thread.execution.repeats_instruction = descriptor.resumption == Resumption::Repeat;
  on_trap(code, *top->body, top->bci(), trap);
  // The activation takes over the frame's return address.
  return {frame.sp() + code.object.header.frame_size - Stubs::kActivationSize, stubs.activation_return};
}

Continuation unwind(Thread& thread) {
  StackWalker frame(thread.execution);
  for (; frame.kind() == StackWalker::Kind::Compiled; frame.next()) {
    const InstalledCode& code = frame.code();
    const PcDescriptor& descriptor = frame.descriptor();
    const PcTransfer* handler = find_by_pc(code.object.exception_table, descriptor.pc);
    if (handler != nullptr && !frame.is_marked()) return {frame.sp(), code.entry() + handler->target};
    if (any_scope_may_catch(frame, descriptor, thread.pending_exception->type()))
      return deoptimize(thread, frame, frame.is_marked() ? Trap::None : Trap::Unreached);
    release_method_locks(thread, frame, descriptor);
  }
  return {frame.sp(), frame.kind() == StackWalker::Kind::Entry ? stubs.entry_return : stubs.activation_return};
}

}  // namespace dewar::jit
