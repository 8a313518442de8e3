#include "diagnostics/thread_dump.h"

#include <cstdio>

#include "base/text.h"
#include "diagnostics/frame_locks.h"
#include "object/library.h"
#include "runtime/backtrace.h"
#include "runtime/classes/loading.h"
#include "runtime/strings.h"
#include "runtime/threads/inflated_monitor.h"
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

// From here on the words are HotSpot's, which tools that read thread dumps expect.
const char* name_of(ThreadStatus status) {
  switch (status) {
    case ThreadStatus::New: return "NEW";
    case ThreadStatus::Terminated: return "TERMINATED";
    case ThreadStatus::Runnable: return "RUNNABLE";
    case ThreadStatus::Sleeping: return "TIMED_WAITING (sleeping)";
    case ThreadStatus::Waiting: return "WAITING (on object monitor)";
    case ThreadStatus::TimedWaiting: return "TIMED_WAITING (on object monitor)";
    case ThreadStatus::Parked: return "WAITING (parking)";
    case ThreadStatus::TimedParked: return "TIMED_WAITING (parking)";
    case ThreadStatus::Blocked: return "BLOCKED (on object monitor)";
  }
  std::unreachable();
}

std::string format_lock(const char* relation, Ref<> object) {
  return format("\t- %s <0x%016zx> (a %s)\n", relation, size_t{object.bits()} << kReferenceShift,
                object->type().external_name().c_str());
}

std::string format_awaited_lock(const Thread& thread) {
  const ThreadStatus status = status_of(thread.carrier_thread);
  if (thread.awaited_monitor != nullptr)
    return format_lock(status == ThreadStatus::Blocked ? "waiting to lock" : "waiting on",
                       thread.awaited_monitor->object);
  const Ref<> blocker = lib::Thread_parkBlocker.get(thread.carrier_thread);
  return blocker ? format_lock("parking to wait for ", blocker) : "";
}

std::string format_stack_with_locks(Thread& thread) {
  const Backtrace frames = capture_backtrace(stack_of(thread, StackPart::Whole));
  const std::vector<FrameLock> locks = locks_by_frame(thread, StackPart::Whole, frames.size());
  auto lock = locks.begin();
  std::string text;
  for (i32 depth = 0; depth < std::ssize(frames); depth++) {
    text += format_frames({&frames[depth], 1});
    if (depth == 0) text += format_awaited_lock(thread);
    for (; lock != locks.end() && lock->depth == depth; ++lock) text += format_lock("locked", lock->object);
  }
  for (; lock != locks.end(); ++lock) text += format_lock("locked", lock->object);
  return text;
}

}  // namespace

std::string format_stack(Thread& thread) {
  return format_frames(capture_backtrace(stack_of(thread, StackPart::Whole)));
}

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
      text += format("\"%s\" #%lld%s\n   java.lang.Thread.State: %s\n%s\n", to_utf8(name).c_str(),
                     static_cast<long long>(lib::Thread_tid.get(java_thread)), is_daemon(java_thread) ? " daemon" : "",
                     name_of(status_of(java_thread)), format_stack_with_locks(thread).c_str());
    });
  });
  const SafeRegion safe(requester);
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace dewar
