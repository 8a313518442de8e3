#include "api/startup/log_options.h"

#include <vector>

#include "api/startup/flag_table.h"
#include "base/log.h"
#include "os/identity.h"

namespace dewar {
namespace {

// Quotes keep a separator within a part, and are dropped.
std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  bool is_quoted = false;
  for (const char character : text) {
    if (character == '"') {
      is_quoted = !is_quoted;
    } else if (character == separator && !is_quoted) {
      parts.emplace_back();
    } else {
      parts.back() += character;
    }
  }
  return parts;
}

// Whether the last selection that covers `tags` asks for its level, which is info.
bool is_selected(std::string_view selections, std::string_view tags) {
  bool selected = false;
  for (const std::string& selection : split(selections, ',')) {
    const std::vector<std::string> sides = split(selection, '=');
    const std::string& named = sides[0];
    const bool is_wildcard = named.ends_with('*') && tags.starts_with(named.substr(0, named.size() - 1));
    if (named.empty() || named == "all" || named == tags || is_wildcard)
      selected = sides.size() == 1 || sides[1] == "info" || sides[1] == "debug" || sides[1] == "trace";
  }
  return selected;
}

bool apply_file_options(std::string_view options, LogSettings& settings) {
  constexpr u64 kMostFiles = 1000;
  for (const std::string& option : split(options, ',')) {
    const std::vector<std::string> sides = split(option, '=');
    if (sides[0] != "filecount" && sides[0] != "filesize") continue;
    const std::optional<u64> value = parse_size(sides.back());
    if (!value) return false;
    (sides[0] == "filecount" ? settings.file_count : settings.file_size) = *value;
  }
  return settings.file_count <= kMostFiles;
}

std::string enable(LogTopic topic, const LogSettings& settings) {
  (topic == LogTopic::Gc ? flags::PrintGC : flags::PrintClassLoading) = true;
  return add_log_output(topic, settings, os::current_process_id());
}

}  // namespace

std::optional<std::string> apply_log_option(std::string_view option) {
  constexpr std::string_view kOldPrefix = "-Xloggc:";
  if (option.starts_with(kOldPrefix))
    return enable(LogTopic::Gc, {.output = std::string(option.substr(kOldPrefix.size()))});
  std::vector<std::string> parts = split(option, ':');
  if (parts[0] != "-Xlog") return std::nullopt;
  parts.resize(5);
  if (parts[1] == "disable") {
    flags::PrintGC = flags::PrintClassLoading = false;
    remove_log_outputs();
    return "";
  }
  LogSettings settings;
  if (!parts[2].empty()) settings.output = parts[2].substr(parts[2].starts_with("file=") ? parts[2].find('=') + 1 : 0);
  if (!parts[3].empty()) settings.decorators = parts[3];
  if (!apply_file_options(parts[4], settings)) return "Invalid -Xlog option '" + std::string(option) + "'";
  std::string error = is_selected(parts[1], "gc") ? enable(LogTopic::Gc, settings) : "";
  if (error.empty() && is_selected(parts[1], "class+load")) error = enable(LogTopic::ClassLoad, settings);
  return error;
}

}  // namespace dewar
