#include "base/log.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <list>
#include <mutex>

#include "base/text.h"

namespace dewar {
namespace {

constexpr const char* kTags[] = {"gc", "class,load"};

const auto kStart = std::chrono::steady_clock::now();

std::string time_text(const char* pattern, bool is_local) {
  const auto now = std::chrono::system_clock::now();
  const std::time_t seconds = std::chrono::system_clock::to_time_t(now);
  char text[64];
  std::strftime(text, sizeof text, pattern, is_local ? std::localtime(&seconds) : std::gmtime(&seconds));
  std::string result = text;
  const auto millis = static_cast<int>(now.time_since_epoch() / std::chrono::milliseconds(1) % 1000);
  if (const size_t fraction = result.find("###"); fraction != std::string::npos)
    result.replace(fraction, 3, format("%03d", millis));
  return result;
}

class Output {
 public:
  Output(LogSettings settings, int process_id)
      : settings(std::move(settings)), process_id_(process_id), path_(this->settings.output) {
    path_ = replace_all(path_, "%p", std::to_string(process_id));
    if (path_.contains("%t")) path_ = replace_all(path_, "%t", time_text("%Y-%m-%d_%H-%M-%S", true));
  }

  bool open() {
    if (path_ == "stdout" || path_ == "stderr") {
      file_ = path_ == "stdout" ? stdout : stderr;
      return true;
    }
    std::error_code ignored;
    rotates_ = settings.file_count > 0 &&
               (std::filesystem::is_regular_file(path_, ignored) || !std::filesystem::exists(path_, ignored));
    if (rotates_) std::filesystem::rename(path_, oldest_archive(), ignored);
    file_ = std::fopen(path_.c_str(), "we");
    written_ = 0;
    return file_ != nullptr;
  }

  void write(LogTopic topic, const std::string& message) {
    if (file_ == nullptr) return;
    const std::string prefix = decorations(topic);
    written_ +=
        std::max(0, std::fprintf(file_, "%s%s%s\n", prefix.c_str(), prefix.empty() ? "" : " ", message.c_str()));
    std::fflush(file_);
    if (!rotates_ || settings.file_size == 0 || written_ < settings.file_size) return;
    std::fclose(file_);
    open();
  }

  LogSettings settings;
  u32 topics = 0;

 private:
  // A missing file counts as the oldest.
  std::string oldest_archive() const {
    std::error_code ignored;
    const auto name = [this](u64 number) { return path_ + "." + std::to_string(number); };
    u64 oldest = 0;
    for (u64 number = 1; number < settings.file_count; ++number)
      if (std::filesystem::last_write_time(name(number), ignored) <
          std::filesystem::last_write_time(name(oldest), ignored))
        oldest = number;
    return name(oldest);
  }

  std::string decorations(LogTopic topic) const {
    const std::string wanted = "," + settings.decorators + ",";
    const std::chrono::duration<double> uptime = std::chrono::steady_clock::now() - kStart;
    std::string text;
    const auto add = [&](const char* name, const char* short_name, auto make) {
      if (wanted.contains(format(",%s,", name)) || wanted.contains(format(",%s,", short_name)))
        text += "[" + make() + "]";
    };
    add("time", "t", [] { return time_text("%Y-%m-%dT%H:%M:%S.###%z", true); });
    add("utctime", "utc", [] { return time_text("%Y-%m-%dT%H:%M:%S.###+0000", false); });
    add("uptime", "u", [&] { return format("%.3fs", uptime.count()); });
    add("uptimemillis", "um", [&] { return format("%.0fms", uptime.count() * 1e3); });
    add("pid", "p", [this] { return std::to_string(process_id_); });
    add("level", "l", [] { return std::string("info"); });
    add("tags", "tg", [topic] { return std::string(kTags[static_cast<u8>(topic)]); });
    return text;
  }

  int process_id_;
  std::string path_;
  std::FILE* file_ = nullptr;
  u64 written_ = 0;
  bool rotates_ = false;
};

std::mutex mutex;
[[clang::no_destroy]] std::list<Output> outputs;

u32 bit_of(LogTopic topic) { return 1U << static_cast<u8>(topic); }

}  // namespace

std::string add_log_output(LogTopic topic, const LogSettings& settings, int process_id) {
  auto output = std::ranges::find(outputs, settings.output, [](const Output& each) { return each.settings.output; });
  if (output == outputs.end()) {
    output = outputs.emplace(output, settings, process_id);
    if (!output->open())
      return format("Error opening log file '%s': %s", settings.output.c_str(), std::strerror(errno));
  }
  output->settings.decorators = settings.decorators;
  output->topics |= bit_of(topic);
  return {};
}

void remove_log_outputs() {
  for (Output& output : outputs) output.topics = 0;
}

void log_line(LogTopic topic, const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const std::string message = format_list(pattern, arguments);
  va_end(arguments);
  const std::lock_guard lock(mutex);
  const auto takes_topic = [topic](const Output& output) { return (output.topics & bit_of(topic)) != 0; };
  if (std::ranges::none_of(outputs, takes_topic)) static_cast<void>(add_log_output(topic, {}, 0));
  for (Output& output : outputs)
    if (takes_topic(output)) output.write(topic, message);
}

}  // namespace dewar
