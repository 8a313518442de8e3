// The logs that -Xlog and -verbose ask for, in HotSpot's format, so that the tools which read those keep working.
#pragma once

#include <string>

#include "base/types.h"

namespace dewar {

enum class LogTopic : u8 { Gc, ClassLoad };

struct LogSettings {
  std::string output = "stdout";  // Or "stderr", or a file's path.
  std::string decorators = "uptime,level,tags";
  // A file that reaches the size, or is there at the start, is renamed with a number below the count.
  u64 file_count = 5;
  u64 file_size = 20 * kMiB;
};

// At start-up only. Returns what to tell the user, or nothing. A topic with no output of its own goes to stdout.
[[nodiscard]] std::string add_log_output(LogTopic topic, const LogSettings& settings, int process_id);
void remove_log_outputs();

// Callers check the topic's flag first.
[[gnu::format(printf, 2, 3)]] void log_line(LogTopic topic, const char* pattern, ...);

}  // namespace dewar
