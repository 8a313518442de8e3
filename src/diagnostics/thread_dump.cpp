#include "diagnostics/thread_dump.h"

#include <cstdio>

#include "base/text.h"
#include "object/library.h"
#include "runtime/backtrace.h"
#include "runtime/classes/loading.h"
#include "runtime/strings.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/status.h"

namespace dewar {
namespace {

std::string source_position(BacktraceFrame frame) {
  const Method& method = *frame.body->method;
  if (method.access.is_native()) return "Native Method";
  const Symbol* file = source_file_of(*method.holder);
  if (file == nullptr) return "Unknown Source";
  const i32 line = frame.body->line_number_at(frame.bci);
  return line < 0 ? file->c_str() : format("%s:%d", file->c_str(), line);
}

std::string format_frames(std::span<const BacktraceFrame> frames) {
  std::string text;
  for (const BacktraceFrame frame : frames) {
    const Method& method = *frame.body->method;
    text += format("\tat %s.%s(%s)\n", method.holder->external_name().c_str(), method.name->c_str(),
                   source_position(frame).c_str());
  }
  return text;
}

}  // namespace

std::string format_stack(Thread& thread) { return format_frames(capture_backtrace(thread, StackPart::Whole)); }

std::string format_throwable(Ref<> throwable) {
  std::string text = throwable->type().external_name();
  if (const Ref<> message = lib::Throwable_detailMessage.get(throwable)) text += ": " + to_utf8(message);
  text += '\n';
  if (const Ref<> backtrace = lib::Throwable_backtrace.get(throwable))
    text += format_frames(frames_of(backtrace).first(lib::Throwable_depth.get(throwable)));
  return text;
}

void print_thread_dump(Thread& requester) {
  std::string text = "Full thread dump Dewar 64-Bit Server VM:\n\n";
  at_safepoint(requester, [&] {
    for_each_thread([&](Thread& thread) {
      const Ref<> java_thread = thread.carrier_thread;
      const Ref<> name = java_thread ? lib::Thread_name.get(java_thread) : nullptr;
      if (!name) return;
      text += format("\"%s\" #%lld%s\n%s\n", to_utf8(name).c_str(),
                     static_cast<long long>(lib::Thread_tid.get(java_thread)), is_daemon(java_thread) ? " daemon" : "",
                     format_stack(thread).c_str());
    });
  });
  const SafeRegion safe(requester);
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace dewar
