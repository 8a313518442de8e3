#include "runtime/stack/machine_frames.h"

#include "base/check.h"
#include "runtime/stack/reference_maps.h"
#include "runtime/threads/thread.h"

namespace dewar {
namespace {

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

Slot StackWalker::value_of(const FrameValue& value) const {
  Slot slot;
  switch (value.where) {
    case FrameValue::Where::Register: slot = registers_->values[value.payload]; break;
    case FrameValue::Where::Stack: slot = stack_slot(value.payload); break;
    case FrameValue::Where::Constant: slot = Slot::from_bits(value.payload); break;
    case FrameValue::Where::CodeSlot: slot = code_->slot(value.payload); break;
    case FrameValue::Where::Virtual: DEWAR_UNREACHABLE();
  }
  return value.is_wide ? slot : Slot(slot.as<i32>());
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

}  // namespace dewar
