#include "runtime/threads/status.h"

#include "object/library.h"

namespace dewar {
namespace {

constexpr auto kVolatile = std::memory_order_seq_cst;

Ref<> holder_of(Ref<> java_thread) { return java_thread ? lib::Thread_holder.get(java_thread) : nullptr; }

}  // namespace

ThreadStatus status_of(Ref<> java_thread) {
  const Ref<> holder = holder_of(java_thread);
  return holder ? ThreadStatus{lib::FieldHolder_threadStatus.get(holder, kVolatile)} : ThreadStatus::New;
}

void set_status(Ref<> java_thread, ThreadStatus status) {
  if (const Ref<> holder = holder_of(java_thread))
    lib::FieldHolder_threadStatus.set(holder, std::to_underlying(status), std::memory_order_release);
}

bool is_daemon(Ref<> java_thread) {
  const Ref<> holder = holder_of(java_thread);
  return holder && lib::FieldHolder_daemon.get(holder);
}

Thread* thread_running(Ref<> java_thread) {
  return java_thread ? lib::Thread_eetop.get(java_thread, kVolatile) : nullptr;
}

bool is_interrupted(const Thread& thread) {
  return thread.carrier_thread && lib::Thread_interrupted.get(thread.carrier_thread, kVolatile);
}

bool take_interrupt(Thread& thread) {
  if (!is_interrupted(thread)) return false;
  lib::Thread_interrupted.set(thread.carrier_thread, false, kVolatile);
  return true;
}

StatusScope::StatusScope(Thread& thread, ThreadStatus status, Monitor* awaited)
    : thread_(thread),
      delays_(status == ThreadStatus::Blocked ? thread.blocked : thread.waited),
      start_nanos_(are_delays_timed.load(std::memory_order_relaxed) ? os::monotonic_nanos() : 0) {
  delays_.count++;
  thread.awaited_monitor = awaited;
  set_status(thread.carrier_thread, status);
}

StatusScope::~StatusScope() {
  set_status(thread_.carrier_thread, ThreadStatus::Runnable);
  thread_.awaited_monitor = nullptr;
  if (start_nanos_ != 0) delays_.nanos += os::monotonic_nanos() - start_nanos_;
}

}  // namespace dewar
