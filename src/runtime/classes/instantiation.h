// New objects on behalf of Java code. These initialise the class; no constructor runs.
#pragma once

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

// The `new` instruction, for a class that is known to be concrete.
Result<Ref<>> instantiate(Thread& thread, Class& type);

// For reflection, method handles and JNI, which may ask for any class.
Result<Ref<>> instantiate_reflectively(Thread& thread, Class& type);

}  // namespace dewar
