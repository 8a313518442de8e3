#include "runtime/stack/java_frames.h"

#include "runtime/stack/machine_frames.h"
#include "runtime/stack/mount.h"
#include "runtime/threads/thread.h"

namespace dewar {
namespace {

Ref<> compiled_reference(const JavaFrame& frame, u32 position) {
  const StackWalker& machine_frame = *frame.compiled;
  FrameValueReader values(&machine_frame.code().object.values[machine_frame.descriptor().values]);
  for (u32 callee = 0; callee < frame.inlined_callees; ++callee) values.skip_list();
  for (FrameValue value; values.read(value);) {
    if (value.where == FrameValue::Where::Virtual) {
      values.skip_list();
    } else if (value.position == position) {
      return machine_frame.value_of(value).ref();
    }
  }
  return nullptr;
}

bool visit_activation(InterpreterFrame* frame, const JavaFrameVisitor& visit) {
  for (; !frame->is_boundary(); frame = frame->caller())
    if (!visit({frame->body, bci_or_start(frame->bci()), frame})) return false;
  return true;
}

bool visit_scopes(const StackWalker& frame, const JavaFrameVisitor& visit) {
  const InstalledCode& code = frame.code();
  // Only a crash stops a frame where there is no descriptor.
  const PcDescriptor* descriptor = find_by_pc(code.object.pc_descriptors, code.offset_of(frame.pc()));
  if (descriptor == nullptr) return visit({&code.body(), 0});
  for (u32 index = descriptor->scope, callees = 0; index != kNoIndex; ++callees) {
    const Scope& scope = code.object.scopes[index];
    if (!visit({&code.body_in(scope.body_slot), bci_or_start(scope.bci), nullptr, &frame, callees})) return false;
    index = scope.caller;
  }
  return true;
}

}  // namespace

Ref<> JavaFrame::reference_in_local(u32 local) const {
  return is_compiled() ? compiled_reference(*this, FrameValue::kFirstLocalPosition + local)
                       : interpreted->locals()[local].ref();
}

Ref<> JavaFrame::method_lock() const {
  return is_compiled() ? compiled_reference(*this, FrameValue::kLockPosition) : interpreted->lock;
}

FrameRange stack_of(const Thread& thread, StackPart part) {
  const ExecutionState& state = thread.execution;
  const Mount* mount = part != StackPart::Whole ? virtual_thread_mount(state) : nullptr;
  if (mount != nullptr && part == StackPart::Carrier) return {mount->exit_sp, mount->top_frame};
  return {state.exit_sp, state.top_frame, mount};
}

void walk_java_frames(FrameRange frames, const JavaFrameVisitor& visit) {
  for (StackWalker walker(frames.sp, frames.top_frame); !walker.done(); walker.next()) {
    if (frames.last != nullptr && walker.sp() >= frames.last->exit_sp) return;
    if (walker.kind() == StackWalker::Kind::Activation && !visit_activation(walker.interpreted(), visit)) return;
    if (walker.kind() == StackWalker::Kind::Compiled && !visit_scopes(walker, visit)) return;
  }
}

}  // namespace dewar
