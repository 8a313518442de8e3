#include "runtime/threads/monitors.h"

#include <algorithm>
#include <vector>

#include "runtime/exceptions.h"
#include "runtime/threads/monitor_table.h"
#include "runtime/threads/status.h"
#include "runtime/threads/unmounted_waiter.h"

namespace dewar {
namespace {

// Most critical sections are shorter than an inflation, which also slows every later use until the next collection.
constexpr u32 kFastLockLooks = 7;

u32 lock_state(Ref<> object) { return object->status.load(std::memory_order_acquire) & header::kLockMask; }

bool change_lock_state(Ref<> object, u32 from, u32 to) {
  const u32 rest = object->status.load(std::memory_order_relaxed) & ~header::kLockMask;
  u32 expected = rest | from;
  return object->status.compare_exchange_strong(expected, rest | to);
}

std::span<Ref<>> entries_of(LockStack& stack) { return {stack.entries, stack.count}; }

u32 depth_on(LockStack& stack, Ref<> object) { return std::ranges::count(entries_of(stack), object); }

// Removes `count` of the object's entries, which are adjacent.
void remove_from(LockStack& stack, Ref<> object, u32 count) {
  const std::span<Ref<>> entries = entries_of(stack);
  const auto first = std::ranges::find(entries, object);
  std::copy(first + count, entries.end(), first);
  stack.count -= count;
}

// Moves the thread's fast lock, if it has one, into the monitor.
Monitor& adopt_fast_lock(Thread& thread, Monitor& monitor) {
  if (monitor.owner_id() != Monitor::kUnknownOwner) return monitor;
  if (const u32 depth = depth_on(thread.lock_stack, monitor.object)) {
    remove_from(thread.lock_stack, monitor.object, depth);
    monitor.adopt(thread, depth);
  }
  return monitor;
}

Monitor& inflated_monitor(Thread& thread, Ref<> object) {
  return adopt_fast_lock(thread, lock_state(object) == header::kInflated ? monitor_of(object) : inflate(object));
}

bool try_fast_lock(LockStack& stack, Ref<> object) {
  if (stack.count > 0 && stack.entries[stack.count - 1] == object) return true;
  for (u32 look = 0;; look++) {
    const u32 state = lock_state(object);
    if (state == header::kUnlocked && change_lock_state(object, header::kUnlocked, header::kFastLocked)) return true;
    if (state == header::kInflated || look == kFastLockLooks || depth_on(stack, object) > 0) return false;
    for (u32 pause = 0; pause < 1U << look; pause++) os::relax();
  }
}

Thrown raise_not_owner(Thread& thread) {
  return raise(thread, exception::IllegalMonitorState, "current thread is not owner");
}

}  // namespace

void monitor_enter(Thread& thread, Ref<> object, Blocking blocking) {
  LockStack& stack = thread.lock_stack;
  if (lock_state(object) != header::kInflated) {
    // The outermost lock is the one that will be needed last.
    if (stack.count == LockStack::kCapacity) inflated_monitor(thread, stack.entries[0]);
    if (try_fast_lock(stack, object)) {
      stack.entries[stack.count++] = object;
      return;
    }
  }
  inflated_monitor(thread, object).enter(thread, blocking);
}

bool monitor_exit(Thread& thread, Ref<> object) {
  if (lock_state(object) != header::kInflated) {
    const u32 depth = depth_on(thread.lock_stack, object);
    if (depth == 0) return false;
    if (depth > 1 || change_lock_state(object, header::kFastLocked, header::kUnlocked)) {
      remove_from(thread.lock_stack, object, 1);
      return true;
    }
  }
  Monitor& monitor = adopt_fast_lock(thread, monitor_of(object));
  if (!monitor.is_owned_by(thread)) return false;
  monitor.exit(thread);
  return true;
}

bool holds_lock(Thread& thread, Ref<> object) {
  return depth_on(thread.lock_stack, object) > 0 ||
         (lock_state(object) == header::kInflated && monitor_of(object).is_owned_by(thread));
}

Result<void> monitor_wait(Thread& thread, Handle<> object, i64 timeout_millis, Blocking blocking) {
  if (timeout_millis < 0) return raise(thread, exception::IllegalArgument, "timeout value is negative");
  if (!holds_lock(thread, object.get())) return raise_not_owner(thread);
  if (blocking == Blocking::MayUnmount && !is_interrupted(thread))
    UnmountedWaiter::wait(thread, inflated_monitor(thread, object.get()), timeout_millis);
  const os::Deadline deadline = timeout_millis > 0 ? os::Deadline::after_millis(timeout_millis) : os::Deadline{};
  // A thread that is both notified and interrupted returns normally, or the notification would be lost (JLS 17.2.4).
  const bool was_notified = !is_interrupted(thread) && inflated_monitor(thread, object.get()).wait(thread, deadline);
  if (!was_notified && take_interrupt(thread)) return raise(thread, exception::Interrupted);
  return {};
}

Result<void> monitor_notify(Thread& thread, Ref<> object, bool all) {
  // Waiting inflates, so nobody waits on an object that is still on the lock stack.
  if (depth_on(thread.lock_stack, object) > 0) return {};
  if (!holds_lock(thread, object)) return raise_not_owner(thread);
  monitor_of(object).notify(all);
  return {};
}

void inflate_fast_locks(Thread& thread) {
  while (thread.lock_stack.count > 0) inflated_monitor(thread, thread.lock_stack.entries[0]);
}

void release_all_monitors(Thread& thread) {
  std::vector<Ref<>> locked;
  for_each_locked_object(thread, [&](Ref<> object) { locked.push_back(object); });
  for (const Ref<> object : locked) inflated_monitor(thread, object).release(thread);
}

void for_each_locked_object(Thread& owner, const std::function<void(Ref<>)>& action) {
  Ref<> previous;
  for (const Ref<> object : entries_of(owner.lock_stack)) {
    if (object != std::exchange(previous, object)) action(object);
  }
  if (owner.inflated_lock_count > 0) for_each_monitor_owned_by(owner.lock_owner_id, action);
}

void for_each_monitor_owned_by(i64 thread_id, const std::function<void(Ref<>)>& action) {
  for_each_monitor([&](Monitor& monitor) {
    if (monitor.owner_id() == thread_id) action(monitor.object);
  });
}

}  // namespace dewar
