// Matching an exception against a handler's class.
#pragma once

#include "object/member.h"
#include "runtime/threads/thread.h"

namespace dewar {

// If the class cannot be resolved, the linkage error replaces the pending exception and is not caught.
bool catches_pending_exception(Thread& thread, const MethodBody& body, u16 catch_type);

}  // namespace dewar
