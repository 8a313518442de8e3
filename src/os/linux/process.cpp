#include "os/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

namespace dewar::os {

std::string real_path(const char* path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) != nullptr ? resolved : "";
}

std::string library_search_path() {
  const std::string standard = "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib";
  const char* users = std::getenv("LD_LIBRARY_PATH");
  return users != nullptr && *users != '\0' ? users + (":" + standard) : standard;
}

const char* temporary_directory() { return "/tmp"; }

int load_averages(std::span<double> averages) { return getloadavg(averages.data(), static_cast<int>(averages.size())); }

FileDescriptor create_private_file(const char* path) {
  return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

void write_all(FileDescriptor file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file, text.data(), text.size()));
    if (written <= 0) return;
    text.remove_prefix(written);
  }
}

}  // namespace dewar::os
