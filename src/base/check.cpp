#include "base/check.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace dewar {
namespace {

void print_message(const char* message) { std::fprintf(stderr, "Dewar: internal error: %s\n", message); }

void (*fatal_reporter)(const char*) = print_message;

}  // namespace

void set_fatal_reporter(void (*reporter)(const char*)) { fatal_reporter = reporter; }

void fatal(const char* format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fatal_reporter(message);
  std::abort();
}

}  // namespace dewar
