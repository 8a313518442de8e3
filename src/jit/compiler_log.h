// What the compiler tells its user, when the flags ask: -XX:+PrintCompilation and its kin, and perf's map file.
#pragma once

#include "os/clock.h"
#include "runtime/code/installed_code.h"

namespace dewar::jit {

struct CompilationTimer {
  i64 elapsed_nanos() const { return os::monotonic_nanos() - start; }

  i64 start = os::monotonic_nanos();
};

// Called by the compiler thread alone. `bytecode_size` counts what was inlined.
void log_compilation(const InstalledCode& code, u32 bytecode_size, const CompilationTimer& timer);
void log_note(u32 number, const MethodBody& body, i32 entry_bci, const char* what, const char* why);

void log_deoptimization(const InstalledCode& code, const MethodBody& where, i32 bci, Trap trap);

i64 total_compilation_nanos();

}  // namespace dewar::jit
