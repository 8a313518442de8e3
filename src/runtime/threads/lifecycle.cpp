#include "runtime/threads/lifecycle.h"

#include <condition_variable>
#include <cstdio>

#include "base/check.h"
#include "base/flags.h"
#include "gc/root_set.h"
#include "object/library.h"
#include "os/thread.h"
#include "runtime/allocation.h"
#include "runtime/call.h"
#include "runtime/classes/loading.h"
#include "runtime/collection.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"
#include "runtime/threads/monitors.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/status.h"
#include "runtime/threads/thread_list.h"

namespace dewar {
namespace {

constexpr size_t kSmallestJavaStack = 64 * kKiB;
constexpr size_t kLargestJavaStack = kGiB;
constexpr size_t kDefaultJavaStack = kMiB;
constexpr size_t kServiceStack = 8 * kMiB;

ThreadHooks hooks;

[[clang::no_destroy]] RootSet groups;
Handle<> system_group;
Handle<> main_group;

[[clang::no_destroy]] std::mutex counts_lock;
[[clang::no_destroy]] std::condition_variable counts_changed;
ThreadCounts counts;

void count_start(Ref<> java_thread) {
  const std::lock_guard guard(counts_lock);
  counts.started++;
  counts.live++;
  counts.daemon += is_daemon(java_thread) ? 1 : 0;
  counts.peak = std::max(counts.peak, counts.live);
}

void count_end(const Thread& thread) {
  const std::lock_guard guard(counts_lock);
  counts.bytes_allocated_by_ended += gc::allocated_bytes(thread.allocation_buffer, thread.allocation_history);
  counts.live--;
  counts.daemon -= is_daemon(thread.carrier_thread) ? 1 : 0;
  if (counts.live - counts.daemon <= 1) counts_changed.notify_all();
}

void begin_running(Thread& thread) {
  const std::span<u8> stack = os::current_stack();
  set_current_thread(&thread);
  thread.enter_managed();
  thread.os_id = os::current_thread_id();
  create_execution_state(thread, stack.data(), stack.data() + stack.size());
}

void stop_running(Thread& thread) {
  destroy_execution_state(thread);
  set_current_thread(nullptr);
  remove_thread(thread, thread);
}

void link(Thread& thread, Ref<> java_thread) {
  thread.java_thread = thread.carrier_thread = java_thread;
  lib::Thread_eetop.set(java_thread, &thread, std::memory_order_seq_cst);
}

void unlink(Thread& thread) {
  lib::Thread_eetop.set(thread.carrier_thread, nullptr, std::memory_order_seq_cst);
  thread.java_thread = thread.carrier_thread = nullptr;
}

void make_runnable(Thread& thread) {
  thread.lock_owner_id = lib::Thread_tid.get(thread.carrier_thread);
  set_status(thread.carrier_thread, ThreadStatus::Runnable);
  count_start(thread.carrier_thread);
}

void dispatch_uncaught_exception(Thread& thread) {
  const Ref<> exception = take_exception(thread);
  if (call(thread, *lib::Thread_dispatchUncaughtException, {thread.carrier_thread, exception}).ok()) return;
  const std::string type = take_exception(thread)->type().external_name();
  std::fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n", type.c_str(),
               to_utf8(lib::Thread_name.get(thread.carrier_thread)).c_str());
}

void end_java_thread(Thread& thread) {
  if (thread.pending_exception) dispatch_uncaught_exception(thread);
  if (!call(thread, *lib::Thread_exit, {thread.carrier_thread}).ok()) take_exception(thread);
  release_all_monitors(thread);

  const Root java_thread(thread, thread.carrier_thread);
  const ObjectLock lock(thread, java_thread);
  count_end(thread);
  set_status(java_thread.get(), ThreadStatus::Terminated);
  unlink(thread);
  static_cast<void>(monitor_notify(thread, java_thread.get(), true));
}

void run_java_thread(Thread& thread) {
  begin_running(thread);
  os::name_current_thread(to_utf8(lib::Thread_name.get(thread.carrier_thread)).c_str());
  if (hooks.attached != nullptr) hooks.attached(thread);
  static_cast<void>(call_virtual(thread, *lib::Thread_run, {thread.carrier_thread}));
  detach_current_thread(thread);
}

size_t java_stack_size(Ref<> java_thread) {
  const i64 requested = lib::FieldHolder_stackSize.get(lib::Thread_holder.get(java_thread));
  const size_t usual = flags::ThreadStackSize > 0 ? flags::ThreadStackSize * kKiB : kDefaultJavaStack;
  return std::clamp<size_t>(requested > 0 ? requested : usual, kSmallestJavaStack, kLargestJavaStack);
}

Result<Handle<>> new_lasting_group(Thread& thread) {
  return Handle<>(groups.add(TRY(new_instance(thread, *lib::ThreadGroup))));
}

}  // namespace

void set_thread_hooks(ThreadHooks new_hooks) { hooks = new_hooks; }

Thread& attach_current_thread() {
  Thread& thread = create_thread(nullptr);
  begin_running(thread);
  if (hooks.attached != nullptr) hooks.attached(thread);
  return thread;
}

Result<void> bind_main_thread(Thread& thread) {
  allow_stress_collections();
  TRY(initialize(thread, *lib::ThreadGroup));
  system_group = TRY(new_lasting_group(thread));
  TRY(call(thread, *lib::ThreadGroup_init_system, {system_group.get()}));
  main_group = TRY(new_lasting_group(thread));
  const Ref<> name = TRY(new_string(thread, "main"));
  TRY(call(thread, *lib::ThreadGroup_init, {main_group.get(), system_group.get(), name}));
  TRY(initialize(thread, *lib::Thread));
  return bind_attached_thread(thread, "main", nullptr, false);
}

Result<void> bind_attached_thread(Thread& thread, const char* name, Handle<> group, bool is_daemon) {
  const Root<> java_name(thread, name != nullptr ? TRY(new_string(thread, name)) : nullptr);
  // The constructor knows an attaching thread by its being the current one already.
  link(thread, TRY(new_instance(thread, *lib::Thread)));
  Method& constructor = name != nullptr ? *lib::Thread_init_named : *lib::Thread_init_unnamed;
  if (!call(thread, constructor, {thread.carrier_thread, (group ? group : main_group).get(), java_name.get()}).ok()) {
    unlink(thread);
    return Thrown{};
  }
  lib::FieldHolder_daemon.set(lib::Thread_holder.get(thread.carrier_thread), is_daemon);
  make_runnable(thread);
  return {};
}

Ref<> system_thread_group() { return system_group.get(); }

Result<void> start_java_thread(Thread& thread, Handle<> java_thread) {
  if (thread_running(java_thread.get()) != nullptr) return raise(thread, exception::IllegalThreadState);
  Thread& started = create_thread(&thread);
  link(started, java_thread.get());
  make_runnable(started);
  const size_t stack_size = java_stack_size(java_thread.get());
  if (reserve_side_stack(started, stack_size)) {
    if (os::start_thread(stack_size + kNativeStackReserve, [&started] { run_java_thread(started); })) return {};
    destroy_execution_state(started);
  }

  count_end(started);
  set_status(java_thread.get(), ThreadStatus::New);
  unlink(started);
  remove_thread(thread, started);
  return raise(thread, exception::OutOfMemory,
               "unable to create native thread: possibly out of memory or process/resource limits reached");
}

void start_service_thread(const char* name, std::function<void(Thread&)> body) {
  const bool started = os::start_thread(kServiceStack, [name, body = std::move(body)] {
    os::name_current_thread(name);
    Thread& thread = create_thread(nullptr);
    begin_running(thread);
    body(thread);
    stop_running(thread);
  });
  if (!started) fatal("cannot start the thread \"%s\"", name);
}

void detach_current_thread(Thread& thread) {
  if (thread.carrier_thread) end_java_thread(thread);
  release_all_monitors(thread);
  if (hooks.detaching != nullptr) hooks.detaching(thread);
  stop_running(thread);
}

ThreadCounts thread_counts() {
  const std::lock_guard guard(counts_lock);
  return counts;
}

void reset_peak_thread_count() {
  const std::lock_guard guard(counts_lock);
  counts.peak = counts.live;
}

bool is_visible_platform_thread(const Thread& thread) { return status_of(thread.carrier_thread) != ThreadStatus::New; }

void wait_for_non_daemon_threads(Thread& thread) {
  const u32 self = thread.carrier_thread && !is_daemon(thread.carrier_thread) ? 1 : 0;
  const SafeRegion safe(thread);
  std::unique_lock guard(counts_lock);
  counts_changed.wait(guard, [&] { return counts.live - counts.daemon <= self; });
}

}  // namespace dewar
