// A thread's two stacks: the machine stack, for compiled frames, and the side stack, for interpreted ones.
#pragma once

#include <span>

#include "object/slot.h"

namespace dewar {

class Method;
class Thread;
struct InterpreterFrame;
struct Mount;

// Compiled code takes argument slot N in register N, or beyond the registers in ExecutionState::arguments[N].
constexpr u32 kMaxArgumentSlots = 256;

// Generated code that every compiled method may call, through its thread.
struct StubEntries {
  const u8* deoptimize;
  const u8* call_runtime;
  const u8* dispatch_interface;
};

// What is at the stack pointer of an entry frame (runtime/code/stubs.h): the thread's state before it.
struct EntryFrame {
  u8* exit_sp;
  EntryFrame* previous;
};

struct ExecutionState {
  StubEntries stubs;
  Thread* thread = nullptr;  // For generated code that needs its own thread as a value.

  // Where the stack pointer was when generated code last called C++. Null if the thread has no Java frames.
  u8* exit_sp = nullptr;
  InterpreterFrame* top_frame = nullptr;
  EntryFrame* entry_frame = nullptr;  // The innermost,
  Mount* mount = nullptr;             // and so is this.

  u8* locals_owner = nullptr;           // The exit_sp of the innermost native call that has used JNI.
  void** after_memory_fault = nullptr;  // See runtime/guarded_access.h.

  u64 native_stack_limit = 0;
  u64 native_stack_end = 0;
  Slot* side_stack_limit = nullptr;
  std::span<Slot> side_stack;

  // Tells the interpreter that the callee is an interface method for which the receiver has no selection yet.
  bool callee_needs_selection = false;
  // Tells the interpreter that its top frame resumes at the start of an instruction, not after a call.
  bool repeats_instruction = false;

  Slot arguments[kMaxArgumentSlots];
};

// What a machine stack needs beyond its Java size: room for the VM and native code below the limit.
constexpr size_t kNativeStackReserve = 192 * kKiB;

// For a thread that has not started, so that its starter can report a shortage. create_execution_state cannot.
[[nodiscard]] bool reserve_side_stack(Thread& thread, size_t java_size);

// Called by a thread on itself, before it runs Java and after it has for the last time. The machine stack is the
// usable range, without its guard page. This also sets Thread::stack_limit.
void create_execution_state(Thread& thread, u8* stack_low, u8* stack_high);
void destroy_execution_state(Thread& thread);

// The references in the frames of `thread`, which is the current thread or a stopped one.
void visit_stack_roots(Thread& thread, RootVisitor& visitor);

}  // namespace dewar
