// HotSpot's -XX flags that Dewar lacks but accepts, so that existing command lines keep working.
#pragma once

#include <string_view>

namespace dewar {

// The flag tunes or chooses a mechanism that Dewar does not have, and a program cannot tell that it is ignored.
bool is_hotspot_tuning_flag(std::string_view name);

// The flag asks for output or an action, so the user is told that it is ignored.
bool is_hotspot_feature_flag(std::string_view name);

}  // namespace dewar
