// Code objects that outlive their process: -XX:WriteCode saves each compilation, and -XX:ReadCode runs it in another.
//
// The code object is stored as it is. Beside it go a name for each slot, and the name and content hash of each class
// that the compiler looked at. Admission loads and initialises nothing: code waits until all of them are there.
#pragma once

#include "jit/compiler.h"

namespace dewar::jit {

// Null, or why the code belongs to this process alone.
const char* store_code(const Compilation& compilation);

// Installs the stored code for that entry, if there is some and its names can be resolved.
InstalledCode* admit_stored_code(Thread& thread, MethodBody& body, i32 entry_bci);

}  // namespace dewar::jit
