// Time.
#pragma once

#include "base/types.h"

namespace dewar::os {

constexpr i64 kNanosPerMilli = 1'000'000;
constexpr i64 kNanosPerSecond = 1'000'000'000;

// From an arbitrary origin; never goes back.
i64 monotonic_nanos();

// Since the Unix epoch.
i64 wall_clock_nanos();
inline i64 wall_clock_millis() { return wall_clock_nanos() / kNanosPerMilli; }

}  // namespace dewar::os
