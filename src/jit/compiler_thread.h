// The background thread that compiles, and its queue.
#pragma once

#include "jit/compilation_state.h"

namespace dewar::jit {

bool is_compiler_running();

// The caller holds compilation_state_lock().
void enqueue(MethodBody& body, CompiledEntry& entry);

// Blocks until that entry is no longer queued.
void wait_for_compilation(Thread& thread, MethodBody& body, i32 bci);

// Keeps the classes of the methods that are queued or being compiled, in the current full collection.
void note_queued_methods();

// Makes the code the way into its method or loop, unless one of its assumptions is already wrong.
bool publish(Thread& thread, InstalledCode& code);

}  // namespace dewar::jit
