// Generated code that Java calls as it would a compiled method, and that calls a C function: a builtin, a JNI function
// or a foreign one. It is a code object like any other, with one descriptor, so the stack walker needs nothing more.
#pragma once

#include <optional>

#include "arch/machine.h"
#include "runtime/code/installed_code.h"

namespace dewar {

// Where C has an argument or a result.
struct NativePlace {
  arch::Register reg;  // If it is not valid, the place is on the stack.
  i32 stack_offset = 0;
};

struct NativeCall {
  enum class Source : u8 {
    Value,        // The Java argument in `slot`.
    Handle,       // A jobject for it.
    HeapAddress,  // That object's address, if it is not null, plus the long in the next slot.
    Mirror,       // A jobject for the method's class.
    Environment,  // The JNIEnv.
    Thread,
    Arguments,  // The address of all the Java arguments.
  };
  struct Argument {
    Source source;
    u32 slot;
    NativePlace place;
  };

  // Adds an argument in the next place that the platform's C convention gives it.
  void add_argument(Source source, u32 slot = 0, bool is_floating = false);

  MethodBody* body;  // The native method. A foreign function names one only for crash reports.
  bool is_java_frame = true;
  std::vector<BasicType> parameters;  // Of the Java call, with its receiver.
  BasicType result = BasicType::Void;
  std::vector<Argument> arguments;
  u32 stack_bytes = 0;

  const void* function = nullptr;  // Or else it is an argument:
  Argument function_argument{};
  bool leaves_vm = true;  // The thread is safe during the call.

  // A builtin's result is a Slot. A JNI function's is passed through `finish` if it is an object, or if the function
  // has made local references.
  bool returns_slot = false;
  Slot (*finish)(Thread& thread, Slot result, bool is_object) = nullptr;

  // The addresses that the results, if there are several, and errno are stored at.
  std::optional<Argument> result_buffer;
  std::vector<arch::Register> result_registers;
  std::optional<Argument> errno_buffer;
};

// Null if the code space is full.
InstalledCode* generate_native_stub(const NativeCall& call);

// A C function that calls `handler(context, registers, stack arguments)`, and then returns with those registers.
struct SavedRegisters;
constexpr u32 kUpcallContextSlot = 1;
using UpcallHandler = void (*)(void* context, SavedRegisters& registers, const u8* stack);
InstalledCode* generate_upcall_stub(MethodBody& body, UpcallHandler handler, void* context);

}  // namespace dewar
