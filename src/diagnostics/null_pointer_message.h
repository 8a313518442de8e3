// The message of a NullPointerException that an instruction threw (JEP 358), worded as HotSpot words it.
#pragma once

#include <string>

#include "object/member.h"

namespace dewar {

// Empty if the instruction cannot have thrown one itself, as when it constructs the exception.
std::string describe_null_pointer(const MethodBody& body, u32 bci);

}  // namespace dewar
