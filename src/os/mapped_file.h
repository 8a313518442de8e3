// Files read through memory.
#pragma once

#include <span>

#include "base/types.h"

namespace dewar::os {

// The whole file, read-only, for the rest of the process. Empty on failure.
std::span<const u8> map_file(const char* path);

}  // namespace dewar::os
