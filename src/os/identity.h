// Which process this is, and which build of the VM.
#pragma once

#include <string_view>

namespace dewar::os {

int current_process_id();

// Bytes that differ between any two different builds.
std::string_view build_id();

}  // namespace dewar::os
