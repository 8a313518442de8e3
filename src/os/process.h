// The process's surroundings.
#pragma once

#include <span>
#include <string>

namespace dewar::os {

// Absolute, with no symbolic link. Empty if there is no such file.
std::string real_path(const char* path);

// The default of java.library.path.
std::string library_search_path();

// Where tools look for a VM's files, whatever java.io.tmpdir is.
const char* temporary_directory();

// Over the last 1, 5 and 15 minutes. Returns how many were stored, or -1.
int load_averages(std::span<double> averages);

// Unbuffered output that is safe in a signal handler.
using FileDescriptor = int;
constexpr FileDescriptor kStandardOutput = 1;
// Negative on failure. It does not follow a symbolic link, and only the owner may read the file.
FileDescriptor create_private_file(const char* path);
void write_all(FileDescriptor file, std::string_view text);

}  // namespace dewar::os
