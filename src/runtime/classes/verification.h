// Verification (JVMS 5.4.1): which classes need it, and which verifier they get.
#pragma once

#include "runtime/classes/loading.h"

namespace dewar {

// The class's supertypes are linked. This may load other classes, but links none.
Result<void> verify_class(Thread& thread, Class& type);

// JVMS 4.10.2, for class files without stack maps. It is the JDK's libverify, a JNI library, so api/ implements this.
Result<void> verify_by_type_inference(Thread& thread, Class& type);

}  // namespace dewar
