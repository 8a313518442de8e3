#include "diagnostics/crash_report.h"

#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cstdarg>
#include <cstdio>

#include "base/address.h"
#include "base/check.h"
#include "base/flags.h"
#include "object/class.h"
#include "os/dynamic_library.h"
#include "os/futex.h"
#include "os/identity.h"
#include "os/process.h"
#include "os/signals.h"
#include "os/thread.h"
#include "runtime/code/faults.h"
#include "runtime/stack/java_frames.h"
#include "runtime/threads/thread.h"

namespace dewar {
namespace {

constexpr size_t kMaxFrames = 200;
constexpr size_t kMaxPath = 4096;

// Either a fault or a message.
struct Crash {
  const os::Fault* fault;
  const char* message;
};

void (*abort_hook)();
std::atomic<u32> reporting_thread;  // The first to crash.
Crash crash;
os::FileDescriptor output = os::kStandardOutput;
char report_path[kMaxPath];
size_t next_step;

[[gnu::format(printf, 1, 2)]] void print(const char* pattern, ...) {
  static char line[kMaxPath + 256];
  va_list arguments;
  va_start(arguments, pattern);
  std::vsnprintf(line, sizeof line, pattern, arguments);
  va_end(arguments);
  os::write_all(output, line);
}

void print_method(const Method& method) {
  static char holder[kMaxPath];
  std::snprintf(holder, sizeof holder, "%s", method.holder->name->c_str());
  std::ranges::replace(holder, '/', '.');
  print("%s.%s%s", holder, method.name->c_str(), method.descriptor->c_str());
}

void print_code_location(const u8* pc) {
  if (const Method* method = compiled_method_at(pc)) {
    print("J  ");
    print_method(*method);
    print(" @ %p\n", pc);
  } else if (const os::CodeLocation location = os::locate_code(pc); location.library_path != nullptr) {
    const std::string_view path = location.library_path;
    print("C  [%s+0x%tx]  %s\n", path.data() + path.rfind('/') + 1, pc - static_cast<const u8*>(location.library_base),
          location.symbol != nullptr ? location.symbol : "");
  } else {
    print("?  %p\n", pc);
  }
}

void print_summary() {
  print("#\n# A fatal error has been detected by the Java Runtime Environment:\n#\n");
  const int process = os::current_process_id();
  if (crash.fault == nullptr) {
    print("#  Internal Error, pid=%d, tid=%d\n#  %s\n#\n", process, os::current_thread_id(), crash.message);
    return;
  }
  print("#  %s (0x%x) at pc=%p, address=%p, pid=%d, tid=%d\n#\n", crash.fault->signal_name, crash.fault->signal,
        crash.fault->pc, crash.fault->address, process, os::current_thread_id());
  print("# Problematic frame:\n# ");
  print_code_location(crash.fault->pc);
  print("#\n");
}

void expand_report_path(std::string_view pattern) {
  size_t length = 0;
  for (size_t i = 0; i < pattern.size() && length + 16 < kMaxPath; ++i) {
    if (pattern.substr(i, 2) == "%p") {
      length += std::snprintf(report_path + length, kMaxPath - length, "%d", os::current_process_id());
      ++i;
    } else {
      report_path[length++] = pattern[i];
    }
  }
}

void open_report() {
  expand_report_path(*flags::ErrorFile != '\0' ? flags::ErrorFile : "hs_err_pid%p.log");
  const os::FileDescriptor file = os::create_private_file(report_path);
  if (file < 0) return print("# The report cannot be saved as %s, so it follows here.\n", report_path);
  print("# An error report file with more information is saved as:\n# %s\n#\n", report_path);
  output = file;
}

void print_registers() {
  if (crash.fault == nullptr) return;
  print("\nRegisters:");
  for (size_t i = 0; i < crash.fault->registers.size(); ++i) {
    const auto [name, value] = crash.fault->registers[i];
    print("%s%-3s=0x%016" PRIx64, i % 4 == 0 ? "\n" : ", ", name, value);
  }
  print("\n");
}

void print_native_frames() {
  static const u8* addresses[kMaxFrames];
  print("\nNative frames: (C=native code, J=compiled Java code)\n");
  const std::span frames(addresses, os::native_backtrace(addresses));
  // The frames above the fault are the reporter's own.
  auto first = crash.fault != nullptr ? std::ranges::find(frames, crash.fault->pc) : frames.end();
  std::for_each(first != frames.end() ? first : frames.begin(), frames.end(), print_code_location);
}

void print_java_frames() {
  Thread* thread = Thread::current();
  if (thread == nullptr) return print("\nThe thread is not attached to the VM.\n");
  print("\nJava frames: (J=compiled, j=interpreted or native)\n");
  if (crash.fault != nullptr) anchor_crashed_stack(crash.fault->pc, crash.fault->sp);
  size_t count = 0;
  walk_java_frames(stack_of(*thread, StackPart::Whole), [&](const JavaFrame& frame) {
    print("%c  ", frame.is_compiled() ? 'J' : 'j');
    print_method(frame.method());
    print("+%u, line %d\n", frame.bci, frame.body->line_number_at(frame.bci));
    return ++count < kMaxFrames;
  });
}

void call_abort_hook() {
  if (abort_hook != nullptr) abort_hook();
}

// The first summary is for the console.
constexpr void (*kSteps[])() = {print_summary,       open_report,       print_summary,  print_registers,
                                print_native_frames, print_java_frames, call_abort_hook};

[[noreturn]] void report(Crash current) {
  const auto self = static_cast<u32>(os::current_thread_id());
  u32 reporter = 0;
  if (reporting_thread.compare_exchange_strong(reporter, self)) {
    crash = current;
  } else if (reporter == self) {
    print("\n[this part of the report failed]\n");
  } else {
    while (true) os::wait_on(reporting_thread, reporter);
  }
  while (next_step < std::size(kSteps)) kSteps[next_step++]();
  os::abort_process();
}

}  // namespace

void install_crash_reporter(void (*before_abort)()) {
  abort_hook = before_abort;
  set_fatal_reporter([](const char* message) { report({.message = message}); });
  os::install_fault_handlers(
      {.recover = continuation_after_fault, .crash = [](const os::Fault& fault) { report({.fault = &fault}); }});
}

}  // namespace dewar
