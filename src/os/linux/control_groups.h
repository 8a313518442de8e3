// The limits that control groups, of version 1 or 2, put on this process.
#pragma once

#include <functional>
#include <limits>
#include <string>

#include "base/types.h"

namespace dewar::os {

struct ControlGroupLimits {
  static constexpr u64 kUnlimited = std::numeric_limits<u64>::max();

  u64 memory = kUnlimited;
  u64 processors = kUnlimited;  // The CPU quota, rounded up.
};

// Gives a file's contents, or nothing if it cannot be read.
using FileReader = std::function<std::string(const std::string& path)>;

// The tightest limits among the process's groups and their visible ancestors.
ControlGroupLimits read_control_group_limits(const FileReader& read);

}  // namespace dewar::os
