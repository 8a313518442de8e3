// What the compiler must let go of when code and classes are freed.
#pragma once

#include "runtime/unloading.h"

namespace dewar::jit {

UnloadingHooks unloading_hooks();

}  // namespace dewar::jit
