// Entering the interpreter from generated code; see runtime/code/stubs.h.
#pragma once

#include "interpreter/cells.h"
#include "runtime/code/stubs.h"

namespace dewar::interpreter {

void install_handlers();

// Starts an activation that calls `method` with ExecutionState::arguments.
InterpreterExit enter(Thread& thread, Method& method);

// Continues the top frame, whose call has returned `result` or left an exception pending.
InterpreterExit resume(Thread& thread, Slot result);

// Pushes the frame that starts an activation.
InterpreterFrame* push_boundary(InterpreterFrame& top);

// The method that a virtual call of `declared` reaches, or null if the call must throw.
inline Method* select_method(Class& receiver, Method& declared) {
  switch (dispatch_of(declared)) {
    case Dispatch::Direct: return &declared;
    case Dispatch::Virtual: return receiver.vtable()[declared.vtable_index];
    case Dispatch::Interface: return select_interface_method(receiver, declared);
  }
  return nullptr;
}

}  // namespace dewar::interpreter
