// Invariants of the VM itself. A broken one ends the process with a crash report; it is never a Java exception.
#pragma once

namespace dewar {

[[noreturn, gnu::cold, gnu::format(printf, 1, 2)]] void fatal(const char* format, ...);

// Replaces the default of printing the message. The process aborts when the reporter returns.
void set_fatal_reporter(void (*reporter)(const char* message));

}  // namespace dewar

#define DEWAR_CHECK(condition) \
  (__builtin_expect(!!(condition), 1) ? void() : ::dewar::fatal("%s:%d: %s", __FILE_NAME__, __LINE__, #condition))
#define DEWAR_UNREACHABLE() ::dewar::fatal("%s:%d: unreachable", __FILE_NAME__, __LINE__)
