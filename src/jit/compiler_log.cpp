#include "jit/compiler_log.h"

#include <cinttypes>
#include <cstdio>

#include "base/flags.h"
#include "base/text.h"
#include "os/identity.h"
#include "runtime/call.h"
#include "runtime/stack/interpreter_frame.h"

namespace dewar {
namespace jit {
namespace {

constexpr const char* kTrapNames[] = {"invalidated", "unreached", "uninitialized", "exception",
                                      "type",        "intrinsic", "hoisted"};

const CompilationTimer kSinceStart;

struct Totals {
  std::atomic<u64> methods;
  std::atomic<u64> bytecode;
  std::atomic<u64> instructions;
  std::atomic<u64> nanos;
  std::atomic<u64> deoptimizations;
} totals;

std::string name_of(const MethodBody& body, i32 entry_bci) {
  return body.method->qualified_name() + (entry_bci != kEntryBci ? format(" @%d", entry_bci) : "");
}

void print_event(u32 number, const MethodBody& body, i32 entry_bci, const std::string& detail) {
  std::printf("%7" PRId64 " %5u  %s  %s\n", kSinceStart.elapsed_nanos() / 1'000'000, number,
              name_of(body, entry_bci).c_str(), detail.c_str());
  std::fflush(stdout);
}

void add_to_perf_map(const InstalledCode& code) {
  static std::FILE* const map = std::fopen(format("/tmp/perf-%d.map", os::current_process_id()).c_str(), "wx");
  if (map == nullptr) return;
  std::fprintf(map, "%" PRIx64 " %zx %s\n", bits_of_pointer(code.entry()), code.object.instructions.size(),
               name_of(code.body(), code.object.header.entry_bci).c_str());
  std::fflush(map);
}

}  // namespace

void log_compilation(const InstalledCode& code, u32 bytecode_size, const CompilationTimer& timer) {
  const i64 nanos = timer.elapsed_nanos();
  ++totals.methods;
  totals.bytecode += bytecode_size;
  totals.instructions += code.object.instructions.size();
  totals.nanos += nanos;
  if (flags::WritePerfMap) add_to_perf_map(code);
  if (!flags::PrintCompilation) return;
  print_event(code.number, code.body(), code.object.header.entry_bci,
              format("(%zu bytes, %u with inlining, %zu of code, %" PRId64 " us)", code.body().bytecode.size(),
                     bytecode_size, code.object.instructions.size(), nanos / 1000));
}

void log_note(u32 number, const MethodBody& body, i32 entry_bci, const char* what, const char* why) {
  if (flags::PrintCompilation) print_event(number, body, entry_bci, format("%s: %s", what, why));
}

void log_deoptimization(const InstalledCode& code, const MethodBody& where, i32 bci, Trap trap) {
  totals.deoptimizations.fetch_add(1, std::memory_order_relaxed);
  if (!flags::PrintDeoptimization) return;
  print_event(code.number, code.body(), code.object.header.entry_bci,
              format("deoptimized: %s in %s", kTrapNames[static_cast<u8>(trap)], name_of(where, bci).c_str()));
}

i64 total_compilation_nanos() { return static_cast<i64>(totals.nanos.load()); }

}  // namespace jit

void print_compiler_statistics() {
  if (!flags::PrintCompilerStatistics) return;
  const auto& totals = jit::totals;
  const double seconds = static_cast<double>(totals.nanos) / 1e9;
  const double kilobytes = static_cast<double>(totals.bytecode) / 1e3;
  std::fprintf(stderr,
               "compiled %" PRIu64 " methods, %.0f KB of bytecode with inlining, into %" PRIu64
               " KB in %.3f s: %.0f KB/s; %" PRIu64 " deoptimizations\n",
               totals.methods.load(), kilobytes, totals.instructions / 1000, seconds,
               seconds > 0 ? kilobytes / seconds : 0, totals.deoptimizations.load());
}

}  // namespace dewar
