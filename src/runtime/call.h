// Calls from the VM into Java, and from Java into native methods.
#pragma once

#include <initializer_list>

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

// Calls exactly `method`: there is no dispatch, no check of the receiver and no class initialisation. There is one Slot
// for each argument, the receiver first, even for a long or a double. The arguments are read before anything can move,
// so references in them need no root; but none may be computed by a call that could move another.
Result<Slot> call(Thread& thread, Method& method, std::span<const Slot> arguments);
inline Result<Slot> call(Thread& thread, Method& method, std::initializer_list<Slot> arguments = {}) {
  return call(thread, method, std::span(arguments.begin(), arguments.size()));
}

// Selects the method as invokevirtual or invokeinterface would, and throws for a null receiver.
Result<Slot> call_virtual(Thread& thread, Method& method, std::span<const Slot> arguments);
inline Result<Slot> call_virtual(Thread& thread, Method& method, std::initializer_list<Slot> arguments) {
  return call_virtual(thread, method, std::span(arguments.begin(), arguments.size()));
}

// Looks up a JNI method's function, and returns true if the method's entry now calls it.
Result<bool> bind_native(Thread& thread, Method& method);
// Likewise for a method that the VM implements itself, once that is warm.
bool compile_builtin(Method& method);

// Runs a native method for which bind_native is false. The interpreter has pushed its frame and taken its lock.
// `arguments` are the frame's locals (two slots for a long or a double), whose references the collector updates.
// A boolean result is 0 or 1, and other narrow results are extended to an int.
Result<Slot> call_native(Thread& thread, Method& method, Slot* arguments);

// Start-up and shut-down of the interpreter and the compiler.
void create_execution_engine();       // After the heap exists; before any thread or class does.
void start_compiler(Thread& thread);  // Once the classes in library.def are loaded.
void print_compiler_statistics();     // At exit, with PrintCompilerStatistics.

}  // namespace dewar
