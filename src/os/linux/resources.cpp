#include "os/resources.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/flags.h"
#include "os/linux/control_groups.h"
#include "os/memory.h"

namespace dewar::os {
namespace {

std::string read_file(const std::string& path) {
  std::string contents;
  if (FILE* file = std::fopen(path.c_str(), "re")) {
    char buffer[4096];
    size_t count = 0;
    do {
      count = std::fread(buffer, 1, sizeof buffer, file);
      contents.append(buffer, count);
    } while (count == sizeof buffer);
    std::fclose(file);
  }
  return contents;
}

const ControlGroupLimits& container_limits() {
  static const ControlGroupLimits limits =
      flags::UseContainerSupport ? read_control_group_limits(read_file) : ControlGroupLimits{};
  return limits;
}

u64 physical_memory() { return sysconf(_SC_PHYS_PAGES) * page_size(); }

u64 schedulable_processors() {
  cpu_set_t sets[8];  // The kernel supports 8,192 processors, and a set holds 1,024.
  if (sched_getaffinity(0, sizeof sets, sets) != 0) return sysconf(_SC_NPROCESSORS_ONLN);
  return CPU_COUNT_S(sizeof sets, sets);
}

}  // namespace

u32 processor_count() {
  if (flags::ActiveProcessorCount > 0) return flags::ActiveProcessorCount;
  return std::min(schedulable_processors(), container_limits().processors);
}

u64 memory_limit() { return std::min(physical_memory(), container_limits().memory); }

bool is_containerized() {
  return container_limits().memory < physical_memory() ||
         container_limits().processors != ControlGroupLimits::kUnlimited;
}

}  // namespace dewar::os
