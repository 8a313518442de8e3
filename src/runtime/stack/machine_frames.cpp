#include "runtime/stack/machine_frames.h"

#include "base/check.h"
#include "runtime/stack/java_frames.h"
#include "runtime/stack/mount.h"
#include "runtime/stack/reference_maps.h"
#include "runtime/threads/thread.h"

namespace dewar {
namespace {

u32 bci_or_start(i32 bci) { return bci == kEntryBci ? 0 : bci; }

void visit_compiled_roots(const StackWalker& frame, RootVisitor& visitor) {
  frame.code().has_frames.store(true, std::memory_order_relaxed);
  const u32* map = &frame.code().object.reference_maps[frame.descriptor().references];
  for (u64 mask = map[0] | u64{map[1]} << 32; mask != 0; mask &= mask - 1)
    visitor.visit(frame.registers()->values[std::countr_zero(mask)].ref_slot());
  for (u32 word = 0; word < map[2]; ++word) {
    for (u32 bits = map[3 + word]; bits != 0; bits &= bits - 1)
      visitor.visit(frame.stack_slot(32 * word + std::countr_zero(bits)).ref_slot());
  }
}

void visit_activation_roots(InterpreterFrame* frame, RootVisitor& visitor) {
  for (; !frame->is_boundary(); frame = frame->caller()) {
    frame->body->method->holder->note_use();
    visitor.visit(frame->lock);
    visit_interpreted_references(*frame->body, bci_or_start(frame->bci()), {frame->locals(), frame->local_count},
                                 {frame->operands(), frame->depth}, visitor);
  }
}

}  // namespace

void StackWalker::identify() {
  registers_ = nullptr;
  if (sp_ != nullptr && return_address() == stubs.runtime_call_return) {
    registers_ = reinterpret_cast<SavedRegisters*>(sp_);
    sp_ += Stubs::kRuntimeCallSize + arch::kReturnAddressSize;
  }
  if (sp_ == nullptr) {
    kind_ = Kind::End;
  } else if (return_address() == stubs.entry_return) {
    kind_ = Kind::Entry;
  } else if (stubs.is_in_activation(return_address())) {
    kind_ = Kind::Activation;
  } else {
    kind_ = Kind::Compiled;
    code_ = InstalledCode::containing(pc());
    DEWAR_CHECK(code_ != nullptr);
  }
}

void StackWalker::next() {
  if (kind_ == Kind::Entry) {
    sp_ = reinterpret_cast<EntryFrame*>(sp_)->exit_sp;
  } else if (kind_ == Kind::Activation) {
    while (!interpreted_->is_boundary()) interpreted_ = interpreted_->caller();
    interpreted_ = interpreted_->caller();
    sp_ += Stubs::kActivationSize + arch::kReturnAddressSize;
  } else {
    sp_ += code_->object.header.frame_size + arch::kReturnAddressSize;
  }
  identify();
}

void StackWalker::mark() const {
  if (!is_marked() && code_->object.header.is_stub == 0)
    original_pc() = std::exchange(return_address(), stubs.deoptimize_later);
}

void visit_frame_roots(StackWalker walker, RootVisitor& visitor) {
  for (; !walker.done(); walker.next()) {
    if (walker.kind() == StackWalker::Kind::Compiled) visit_compiled_roots(walker, visitor);
    if (walker.kind() == StackWalker::Kind::Activation) visit_activation_roots(walker.interpreted(), visitor);
  }
}

void deoptimize_invalid_frames(StackWalker walker) {
  for (; !walker.done(); walker.next())
    if (walker.kind() == StackWalker::Kind::Compiled && walker.code().is_invalid) walker.mark();
}

void visit_stack_roots(Thread& thread, RootVisitor& visitor) {
  visit_frame_roots(StackWalker(thread.execution), visitor);
}

void walk_java_frames(Thread& thread, const JavaFrameVisitor& visit, StackPart part) {
  const Mount* mount = part != StackPart::Whole ? virtual_thread_mount(thread.execution) : nullptr;
  if (mount != nullptr && part == StackPart::Carrier)
    return walk_java_frames(StackWalker(mount->exit_sp, mount->top_frame), nullptr, visit);
  walk_java_frames(StackWalker(thread.execution), mount, visit);
}

void walk_java_frames(StackWalker walker, const Mount* last, const JavaFrameVisitor& visit) {
  for (; !walker.done() && (last == nullptr || walker.sp() < last->exit_sp); walker.next()) {
    if (walker.kind() == StackWalker::Kind::Activation) {
      for (InterpreterFrame* frame = walker.interpreted(); !frame->is_boundary(); frame = frame->caller())
        if (!visit({frame->body, bci_or_start(frame->bci()), false, frame})) return;
    } else if (walker.kind() == StackWalker::Kind::Compiled) {
      const InstalledCode& code = walker.code();
      // Only a crash stops a frame where there is no descriptor.
      const PcDescriptor* descriptor = find_by_pc(code.object.pc_descriptors, code.offset_of(walker.pc()));
      if (descriptor == nullptr && !visit({&code.body(), 0, true})) return;
      u32 callees = 0;
      for (u32 index = descriptor != nullptr ? descriptor->scope : kNoIndex; index != kNoIndex;) {
        const Scope& scope = code.object.scopes[index];
        if (!visit({&code.body_in(scope.body_slot), bci_or_start(scope.bci), true, nullptr, &walker, callees++}))
          return;
        index = scope.caller;
      }
    }
  }
}

}  // namespace dewar
