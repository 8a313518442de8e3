// The values of the -XX flags. They are set while the VM starts, and constant afterwards.
#pragma once

#include "base/types.h"

namespace dewar::flags {

using Boolean = bool;
using Integer = i64;
using Size = u64;
using Real = double;
using Text = const char*;

#define FLAG(type, name, initial, description) inline type name = initial;
#include "base/flags.def"
#undef FLAG

}  // namespace dewar::flags
