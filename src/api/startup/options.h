// The options that the VM is created with. Most end up in base/flags.h or as system properties.
#pragma once

#include <jni.h>

#include <cstdarg>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace dewar {

struct Options {
  // In the platform's encoding.
  std::map<std::string, std::string, std::less<>> properties;
  // For the management beans: all but what the launcher adds.
  std::vector<std::string> arguments;
  std::string boot_append_path;

  // The hooks of a program that embeds the VM; each may be null.
  jint (*vfprintf_hook)(FILE* stream, const char* format, va_list arguments) = nullptr;
  void (*exit_hook)(jint status) = nullptr;
  void (*abort_hook)() = nullptr;
};

// Constant once the VM has started.
Options& options();

// Applies JAVA_TOOL_OPTIONS, then `arguments`, then _JAVA_OPTIONS. On failure, returns what to tell the user.
[[nodiscard]] std::string parse_options(const JavaVMInitArgs& arguments);

// Splits at white space, except between quotes, which are dropped. False if a quote is not closed.
[[nodiscard]] bool split_options(std::string_view text, std::vector<std::string>& words);

}  // namespace dewar
