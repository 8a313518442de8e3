// The one walker of stacks. It serves the collector, exceptions, deoptimisation, stack traces and crash reports.
#pragma once

#include "runtime/code/frame_values.h"
#include "runtime/code/installed_code.h"
#include "runtime/code/stubs.h"
#include "runtime/stack/interpreter_frame.h"

namespace dewar {

// Steps outward through the frames of the machine stack (see runtime/code/stubs.h), passing over runtime calls and
// C++, and keeping its place in the side stack.
class StackWalker {
 public:
  enum class Kind : u8 { End, Entry, Activation, Compiled };

  // The thread is the current one or a stopped one.
  explicit StackWalker(const ExecutionState& state) : StackWalker(state.exit_sp, state.top_frame) {}
  StackWalker(u8* sp, InterpreterFrame* interpreted) : sp_(sp), interpreted_(interpreted) { identify(); }

  bool done() const { return kind_ == Kind::End; }
  void next();

  Kind kind() const { return kind_; }
  u8* sp() const { return sp_; }

  // The innermost frame on the side stack that belongs to this frame or an outer one.
  InterpreterFrame* interpreted() const { return interpreted_; }

  // The rest is for compiled frames.
  InstalledCode& code() const { return *code_; }
  const u8* pc() const { return is_marked() ? original_pc() : return_address(); }
  const PcDescriptor& descriptor() const { return code_->descriptor_at(pc()); }
  Slot& stack_slot(u32 slot) const { return *reinterpret_cast<Slot*>(sp_ + stack_slot_offset(slot)); }
  // Of any but a virtual object.
  Slot value_of(const FrameValue& value) const;
  // Null unless the frame is in a runtime call.
  SavedRegisters* registers() const { return registers_; }

  // A marked frame is deoptimised when control returns to it.
  bool is_marked() const { return return_address() == stubs.deoptimize_later; }
  void mark() const;

 private:
  const u8*& return_address() const { return reinterpret_cast<const u8**>(sp_)[-1]; }
  const u8*& original_pc() const { return *reinterpret_cast<const u8**>(sp_); }
  void identify();

  u8* sp_;
  InterpreterFrame* interpreted_;
  Kind kind_ = Kind::End;
  InstalledCode* code_ = nullptr;
  SavedRegisters* registers_ = nullptr;
};

// Each of these goes from the walker's frame to the end.
void visit_frame_roots(StackWalker walker, RootVisitor& visitor);
void deoptimize_invalid_frames(StackWalker walker);

}  // namespace dewar
