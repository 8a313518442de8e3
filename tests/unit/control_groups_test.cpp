#include "os/linux/control_groups.h"

#include <gtest/gtest.h>

#include <map>

namespace dewar::os {
namespace {

ControlGroupLimits limits_in(std::map<std::string, std::string> files) {
  return read_control_group_limits([&](const std::string& path) { return files[path]; });
}

TEST(ControlGroups, NoneMeansNoLimits) {
  EXPECT_EQ(limits_in({}).memory, ControlGroupLimits::kUnlimited);
  EXPECT_EQ(limits_in({}).processors, ControlGroupLimits::kUnlimited);
}

TEST(ControlGroups, Version2TakesTheTightestAncestor) {
  const ControlGroupLimits limits = limits_in({
      {"/proc/self/cgroup", "0::/pods/a:b\n"},
      {"/proc/self/mountinfo",
       "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n"},
      {"/sys/fs/cgroup/pods/a:b/memory.max", "max\n"},
      {"/sys/fs/cgroup/pods/a:b/cpu.max", "150000 100000\n"},
      {"/sys/fs/cgroup/pods/memory.max", "536870912\n"},
      {"/sys/fs/cgroup/pods/cpu.max", "max 100000\n"},
  });
  EXPECT_EQ(limits.memory, 512 * kMiB);
  EXPECT_EQ(limits.processors, 2U);
}

TEST(ControlGroups, Version1MountedFromInsideAContainer) {
  const ControlGroupLimits limits = limits_in({
      {"/proc/self/cgroup", "5:cpuset:/docker/1\n4:memory:/docker/1\n3:cpu,cpuacct:/docker/1/job\n"},
      {"/proc/self/mountinfo",
       "31 30 0:27 /docker/1 /cg/cpuset ro - cgroup cgroup rw,cpuset\n"
       "32 30 0:28 /docker/1 /cg/memory ro - cgroup cgroup rw,memory\n"
       "33 30 0:29 /docker/1 /cg/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"},
      {"/cg/memory/memory.limit_in_bytes", "268435456\n"},
      {"/cg/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
      {"/cg/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
      {"/cg/cpu,cpuacct/job/cpu.cfs_quota_us", "300000\n"},
      {"/cg/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n"},
  });
  EXPECT_EQ(limits.memory, 256 * kMiB);
  EXPECT_EQ(limits.processors, 3U);
}

}  // namespace
}  // namespace dewar::os
