// Leaving compiled frames other than by returning: for the interpreter, or because of an exception.
#pragma once

#include "runtime/stack/machine_frames.h"

namespace dewar::jit {

// Replaces the compiled frame, which becomes the top of the stack, by an activation of the interpreter with a frame for
// each of its scopes.
Continuation deoptimize(Thread& thread, const StackWalker& frame, Trap trap);

// Finds where the pending exception goes, starting with the caller of the current runtime call.
Continuation unwind(Thread& thread);

}  // namespace dewar::jit
