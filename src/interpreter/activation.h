// Entering the interpreter from generated code; see runtime/code/stubs.h.
#pragma once

#include "interpreter/cells.h"
#include "runtime/code/stubs.h"
#include "runtime/dispatch.h"

namespace dewar::interpreter {

void install_handlers();

// Starts an activation that calls `method` with ExecutionState::arguments.
InterpreterExit enter(Thread& thread, Method& method);

// Continues the top frame, whose call has returned `result` or left an exception pending.
InterpreterExit resume(Thread& thread, Slot result);

// Pushes the frame that starts an activation.
InterpreterFrame* push_boundary(InterpreterFrame& top);

}  // namespace dewar::interpreter
