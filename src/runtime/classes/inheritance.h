// What a class may and may not inherit (JVMS 5.3.5, steps 3 and 4).
#pragma once

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

// `type` is built, but not yet known to anyone.
Result<void> check_inheritance(Thread& thread, const Class& type);

}  // namespace dewar
