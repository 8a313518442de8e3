#include "api/startup/signal_dispatcher.h"

#include "api/jni/environment.h"
#include "base/check.h"
#include "base/flags.h"
#include "diagnostics/thread_dump.h"
#include "os/signals.h"
#include "os/thread.h"
#include "runtime/call.h"
#include "runtime/classes/by_name.h"
#include "runtime/threads/lifecycle.h"

namespace dewar {
namespace {

constexpr const char* kThreadName = "Signal Dispatcher";

Result<void> dispatch(Thread& thread, int signal) {
  if (signal == os::thread_dump_signal()) {
    print_thread_dump(thread);
    return {};
  }
  if (!thread.java_thread) {
    const Root group(thread, system_thread_group());
    TRY(bind_attached_thread(thread, kThreadName, group, /*is_daemon=*/true));
  }
  const Class& handlers = *TRY(library_class(thread, "jdk/internal/misc/Signal"));
  TRY(call(thread, library_method(handlers, "dispatch", "(I)V"), {signal}));
  return {};
}

[[noreturn]] void dispatch_signals() {
  os::name_current_thread(kThreadName);
  int signal = os::next_queued_signal();
  Thread& thread = attach_current_thread();
  while (true) {
    if (!dispatch(thread, signal).ok()) describe_exception(thread);
    const SafeRegion safe(thread);
    signal = os::next_queued_signal();
  }
}

}  // namespace

void start_signal_dispatcher() {
  if (!flags::ReduceSignalUsage) os::set_signal_action(os::thread_dump_signal(), os::kQueueAction);
  if (!os::start_thread(kMiB, dispatch_signals)) fatal("cannot start the signal dispatcher");
}

}  // namespace dewar
