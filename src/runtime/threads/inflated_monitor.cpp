#include "runtime/threads/inflated_monitor.h"

#include <algorithm>

#include "runtime/threads/status.h"
#include "runtime/threads/unmounted_waiter.h"

namespace dewar {
namespace {

constexpr u32 kMostSpinCredit = 8;
constexpr u32 kLeastSpinCredit = 2;

}  // namespace

void Monitor::start_as(bool is_fast_locked) {
  word_.store(is_fast_locked ? kLocked : kFree, std::memory_order_relaxed);
  owner_.store(is_fast_locked ? kUnknownOwner : kNoOwner, std::memory_order_relaxed);
}

void Monitor::adopt(Thread& thread, u64 depth) {
  owner_.store(thread.lock_owner_id, std::memory_order_relaxed);
  depth_ = depth;
  thread.inflated_lock_count += depth;
}

// The pauses between looks double, which leaves the owner its cache line. The number of looks follows how spinning
// has fared on this monitor.
bool Monitor::spin_for_lock() {
  const u32 credit = spin_credit_.load(std::memory_order_relaxed);
  bool locked = false;
  for (u32 look = 0; look < credit && !locked; look++) {
    for (u32 pause = 0; pause < 2U << look; pause++) os::relax();
    locked = word_.load(std::memory_order_relaxed) == kFree && try_lock();
  }
  spin_credit_.store(std::clamp(locked ? credit + 1 : credit - 1, kLeastSpinCredit, kMostSpinCredit),
                     std::memory_order_relaxed);
  return locked;
}

void Monitor::lock_contended(Thread& thread, Blocking blocking) {
  if (spin_for_lock() || (blocking == Blocking::MayUnmount && UnmountedWaiter::lock(thread, *this))) return;
  blocked_threads_++;
  {
    const StatusScope status(thread, ThreadStatus::Blocked, this);
    const SafeRegion safe(thread);
    while (word_.exchange(kLockedWithSleepers) != kFree) os::wait_on(word_, kLockedWithSleepers);
  }
  blocked_threads_--;
}

void Monitor::release(Thread& thread) {
  Thread* successor = nullptr;
  if (Waiter* waiter = notified_.pop()) {
    successor = waiter->thread;
    waiter->is_woken = true;
  }
  thread.inflated_lock_count -= depth_;
  owner_.store(kNoOwner, std::memory_order_relaxed);
  if (word_.exchange(kFree) == kLockedWithSleepers) {
    if (blocked_threads_.load() > 0) os::wake_one(&word_);
    if (unmounted_threads_.load() > 0) UnmountedWaiter::wake_one(*this);
  }
  if (successor != nullptr) successor->wakeup.raise();
}

bool Monitor::wait(Thread& thread, os::Deadline deadline) {
  Waiter waiter{.thread = &thread};
  const u64 depth = depth_;
  waiting_.push(waiter);
  blocked_threads_++;
  {
    const bool is_timed = deadline.nanos != os::Deadline::kNever;
    const StatusScope status(thread, is_timed ? ThreadStatus::TimedWaiting : ThreadStatus::Waiting, this);
    release(thread);
    for (bool has_time_left = true; has_time_left && !waiter.is_woken && !is_interrupted(thread);) {
      const SafeRegion safe(thread);
      has_time_left = thread.wakeup.wait(deadline);
    }
  }
  enter(thread);
  thread.inflated_lock_count += depth - 1;
  depth_ = depth;
  blocked_threads_--;
  // A notifier that came after the time-out may have marked the thread as blocked.
  set_status(thread.carrier_thread, ThreadStatus::Runnable);
  if (!waiter.is_woken) (waiter.is_notified ? notified_ : waiting_).remove(waiter);
  return waiter.is_notified;
}

void Monitor::notify(bool all) {
  while (Waiter* waiter = waiting_.pop()) {
    waiter->is_notified = true;
    if (waiter->unmounted != nullptr) {
      waiter->unmounted->notify();
    } else {
      notified_.push(*waiter);
      set_status(waiter->thread->carrier_thread, ThreadStatus::Blocked);
    }
    if (!all) break;
  }
}

}  // namespace dewar
