#include "jit/deoptimization.h"

#include "interpreter/activation.h"
#include "jit/materialization.h"
#include "jit/policy.h"
#include "runtime/exceptions.h"
#include "runtime/threads/monitors.h"

namespace dewar::jit {
namespace {

// Pushes the frames of a scope's callers and then its own. Values that are not listed are dead, and become null.
InterpreterFrame* push_scope(InterpreterFrame* boundary, const StackWalker& frame, FrameValues& source, u32 index,
                             FrameValueReader values) {
  const Scope& scope = frame.code().object.scopes[index];
  FrameValue value;
  InterpreterFrame* caller = boundary;
  if (scope.caller != kNoIndex) {
    FrameValueReader callers_values = values;
    callers_values.skip_list();
    caller = push_scope(boundary, frame, source, scope.caller, callers_values);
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
      interpreted->lock = source.value_of(value, values).ref();
    } else if (local < body.max_locals) {
      interpreted->locals()[local] = source.value_of(value, values);
    } else {
      interpreted->operands()[local - body.max_locals] = source.value_of(value, values);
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
      if (value.where == FrameValue::Where::Virtual) {
        values.skip_list();
      } else if (value.position == FrameValue::kLockPosition) {
        static_cast<void>(monitor_exit(thread, FrameValues(frame).value_of(value, values).ref()));
      }
    }
  }
}

Result<void> allocate_objects(Thread& thread, const StackWalker& frame, FrameValues& values) {
  if (!frame.descriptor().has_virtual_objects) return {};
  const Root<> exception(thread, take_exception(thread));
  // A call's result is on its way to the interpreter, and in no map.
  const bool has_result = frame.descriptor().returns_reference && !exception;
  const Root<> result(thread, has_result ? (*frame.registers())[arch::kTemporary].ref() : nullptr);
  TRY(values.allocate_objects(thread));
  if (has_result) (*frame.registers())[arch::kTemporary] = result.get();
  thread.pending_exception = exception.get();
  return {};
}

Continuation unwind_from(Thread& thread, StackWalker frame) {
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

}  // namespace

Continuation deoptimize(Thread& thread, const StackWalker& frame, Trap trap) {
  InstalledCode& code = frame.code();
  const PcDescriptor& descriptor = frame.descriptor();
  FrameValues values(frame);
  if (!allocate_objects(thread, frame, values).ok()) {
    // Without its objects the frame cannot run even a handler.
    release_method_locks(thread, frame, descriptor);
    StackWalker caller = frame;
    caller.next();
    return unwind_from(thread, caller);
  }
  InterpreterFrame* boundary = interpreter::push_boundary(*frame.interpreted());
  InterpreterFrame* top =
      push_scope(boundary, frame, values, descriptor.scope, FrameValueReader(&code.object.values[descriptor.values]));
  thread.execution.top_frame = top;
  thread.execution.repeats_instruction = descriptor.resumption == Resumption::Repeat;
  on_trap(code, *top->body, top->bci(), trap);
  // The activation takes over the frame's return address.
  return {frame.sp() + code.object.header.frame_size - Stubs::kActivationSize, stubs.activation_return};
}

Continuation unwind(Thread& thread) { return unwind_from(thread, StackWalker(thread.execution)); }

}  // namespace dewar::jit
