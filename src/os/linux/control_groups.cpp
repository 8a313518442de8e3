#include "os/linux/control_groups.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

namespace dewar::os {
namespace {

using Words = std::vector<std::string_view>;

Words split(std::string_view text, char separator) {
  Words words;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
    words.push_back(text.substr(0, end));
  words.push_back(text);
  return words;
}

bool lists(std::string_view commas, std::string_view word) { return std::ranges::count(split(commas, ','), word) > 0; }

// "max", "-1" and a missing file all mean that there is no limit.
std::optional<u64> parse_limit(std::string_view text) {
  u64 value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value > 0 ? std::optional(value) : std::nullopt;
}

// A line of /proc/self/cgroup is "id:controllers:path". Version 2 lists no controllers.
std::optional<std::string_view> find_group(std::string_view memberships, std::string_view controller) {
  for (const std::string_view line : split(memberships, '\n')) {
    const Words fields = split(line, ':');
    if (fields.size() >= 3 && lists(fields[1], controller)) return line.substr(fields[2].data() - line.data());
  }
  return std::nullopt;
}

// The folders of the group that has `controller` ("" for version 2), from the process's own up to the mount point.
// A line of /proc/self/mountinfo is "id parent device root mount-point ... type source options".
std::vector<std::string> folders_of(std::string_view controller, std::string_view memberships,
                                    std::string_view mounts) {
  std::vector<std::string> folders;
  const std::optional<std::string_view> group = find_group(memberships, controller);
  if (!group) return folders;
  for (const std::string_view line : split(mounts, '\n')) {
    if (!line.contains(" - cgroup")) continue;
    const Words fields = split(line, ' ');
    if (fields.size() < 10) continue;
    const bool is_version_2 = fields[fields.size() - 3] == "cgroup2";
    if (controller.empty() ? !is_version_2 : !lists(fields.back(), controller)) continue;

    // A container mounts its own group as the root.
    const std::string_view root = fields[3] == "/" ? "" : fields[3];
    std::string_view path = group->starts_with(root) ? group->substr(root.size()) : "";
    for (; path.starts_with('/') && path.size() > 1; path = path.substr(0, path.rfind('/')))
      folders.push_back(std::string(fields[4]).append(path));
    folders.emplace_back(fields[4]);
    break;
  }
  return folders;
}

}  // namespace

ControlGroupLimits read_control_group_limits(const FileReader& read) {
  const std::string memberships = read("/proc/self/cgroup");
  const std::string mounts = read("/proc/self/mountinfo");
  ControlGroupLimits limits;
  const auto limit_memory = [&](std::string_view bytes) {
    limits.memory = std::min(limits.memory, parse_limit(bytes).value_or(ControlGroupLimits::kUnlimited));
  };
  const auto limit_processors = [&](std::string_view quota_text, std::string_view period_text) {
    const std::optional<u64> quota = parse_limit(quota_text);
    const std::optional<u64> period = parse_limit(period_text);
    if (quota && period) limits.processors = std::min(limits.processors, (*quota + *period - 1) / *period);
  };

  for (const std::string& folder : folders_of("memory", memberships, mounts))
    limit_memory(read(folder + "/memory.limit_in_bytes"));
  for (const std::string& folder : folders_of("cpu", memberships, mounts))
    limit_processors(read(folder + "/cpu.cfs_quota_us"), read(folder + "/cpu.cfs_period_us"));
  for (const std::string& folder : folders_of("", memberships, mounts)) {
    limit_memory(read(folder + "/memory.max"));
    const std::string bandwidth = read(folder + "/cpu.max");
    const Words quota_and_period = split(bandwidth, ' ');
    limit_processors(quota_and_period.front(), quota_and_period.back());
  }
  return limits;
}

}  // namespace dewar::os
