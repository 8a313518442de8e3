// The generated code that joins C++, the interpreter and compiled code. It makes three kinds of frame:
//
//   entry        C++ called Java. It saves the native registers and an EntryFrame.
//   activation   The interpreter is running, or has called compiled code. Its Java frames are on the side stack.
//   runtime call Compiled code called C++. It saves every register, where the collector and deoptimisation find them.
//
// The interpreter calls compiled code by returning to its activation, so no C++ frame lies between two Java frames.
#pragma once

#include "object/class.h"
#include "object/slot.h"
#include "registers.h"
#include "runtime/stack/execution_state.h"

namespace dewar {

// What the interpreter asks of its activation: to call `callee` with ExecutionState::arguments, or else to return
// `result`, or pass on the pending exception.
struct InterpreterExit {
  Method* callee;
  Slot result;
};

// Where a runtime call continues. With no `sp` it returns to its caller, with its result in the first temporary.
struct Continuation {
  u8* sp = nullptr;
  const u8* pc = nullptr;
};

// What compiled code asks of C++. The number goes in the second temporary, and arguments in ExecutionState::arguments.
enum class RuntimeFunction : u8 {
  Deoptimize,       // At a trap.
  DeoptimizeLater,  // Control has returned to a frame that was marked.
  Unwind,           // A callee has left an exception pending.
  Throw,            // (throwable)
  ThrowNullPointer,
  ThrowDivisionByZero,
  ThrowOutOfBounds,  // (index, length)
  ThrowClassCast,    // (object, class)
  Poll,
  CheckStack,
  NewInstance,    // (class)
  NewArray,       // (class, length)
  NewMultiArray,  // (class, dimensions, lengths ...)
  MonitorEnter,   // (object)
  MonitorExit,    // (object)
};

struct SavedRegisters {
  Slot& operator[](arch::Register reg) { return values[reg.code]; }

  Slot values[arch::kRegisterCount];
};

struct StubTargets {
  InterpreterExit (*enter_interpreter)(Thread&, Method&);
  InterpreterExit (*resume_interpreter)(Thread&, Slot result);
  Continuation (*run_runtime_function)(Thread&, RuntimeFunction);
};

struct Stubs {
  // The bytes between the stack pointer and the return address.
  static constexpr u32 kActivationSize = 8;
  static constexpr u32 kRuntimeCallSize = sizeof(SavedRegisters) + 8;
  static constexpr u32 kEntrySize = sizeof(EntryFrame) + 8 * (std::size(arch::kNativeCalleeSaved) | 1);

  bool is_in_activation(const u8* pc) const { return pc >= activation_start && pc <= activation_end; }

  // Calls `method` at `entry`, with ExecutionState::arguments.
  Slot (*call_java)(Thread& thread, Method& method, const u8* entry);
  // Abandons the C++ frames that are running.
  void (*continue_at)(Thread& thread, u8* sp, const u8* pc);

  // An `entry` that makes parked frames the callee. It copies the bytes at argument 1, as many as argument 2 says, to
  // below its own return address. They start with the top frame's return address, to which it returns 0.
  const u8* resume_frames;

  StubEntries entries;
  const u8* deoptimize_later;  // Replaces a return address, which moves to the frame's original-pc slot.

  // The return addresses that tell the frames apart. Jumping to the first two, with the frame's stack pointer, acts
  // as a return from a call.
  const u8* entry_return;
  const u8* activation_return;
  const u8* activation_start;
  const u8* activation_end;
  const u8* runtime_call_return;
};

inline Stubs stubs;

void generate_stubs(const StubTargets& targets);

}  // namespace dewar
