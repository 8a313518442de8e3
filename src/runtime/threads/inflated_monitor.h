// The full form of an object's lock, for when it is contended or waited on, or does not fit the lock stack.
#pragma once

#include <limits>
#include <mutex>

#include "base/linked_queue.h"
#include "runtime/threads/monitors.h"
#include "runtime/threads/thread.h"

namespace dewar {

class UnmountedWaiter;

class Monitor : Pinned {
 public:
  static constexpr i64 kNoOwner = 0;
  // The object was fast-locked when a contender inflated it. Its owner adopts the monitor when it next looks.
  static constexpr i64 kUnknownOwner = std::numeric_limits<i64>::min();

  explicit Monitor(Ref<> locked_object) : object(locked_object) {}

  // Before the monitor is published.
  void start_as(bool is_fast_locked);
  // `depth` is how many times the object was on the thread's lock stack.
  void adopt(Thread& thread, u64 depth);

  i64 owner_id() const { return owner_.load(std::memory_order_relaxed); }
  bool is_owned_by(const Thread& thread) const { return owner_id() == thread.lock_owner_id; }
  // At a safepoint.
  bool is_idle() const {
    return word_.load() == kFree && blocked_threads_.load() == 0 && unmounted_threads_.load() == 0;
  }

  void enter(Thread& thread, Blocking blocking = Blocking::KeepsCarrier) {
    if (is_owned_by(thread)) {
      depth_++;
      thread.inflated_lock_count++;
      return;
    }
    if (!try_lock()) lock_contended(thread, blocking);
    adopt(thread, 1);
  }

  // The rest are for the owner.
  void exit(Thread& thread) {
    thread.inflated_lock_count--;
    if (--depth_ == 0) release(thread);
  }
  // However often it was entered.
  void release(Thread& thread);
  // Until the deadline, an interrupt or a notification; says whether it was notified.
  bool wait(Thread& thread, os::Deadline deadline);
  void notify(bool all);

  Ref<> object;

 private:
  friend class UnmountedWaiter;

  enum : u32 { kFree, kLocked, kLockedWithSleepers };

  // In the wait set. It has one of the two pointers.
  struct Waiter : QueueLinks<Waiter> {
    Thread* thread = nullptr;
    UnmountedWaiter* unmounted = nullptr;
    bool is_notified = false;
    std::atomic<bool> is_woken = false;  // It is in neither queue.
  };

  bool try_lock() {
    u32 expected = kFree;
    return word_.compare_exchange_strong(expected, kLocked, std::memory_order_acquire);
  }
  bool spin_for_lock();
  void lock_contended(Thread& thread, Blocking blocking);

  std::atomic<u32> word_ = kFree;
  std::atomic<i64> owner_ = kNoOwner;
  u64 depth_ = 0;
  std::atomic<u32> blocked_threads_ = 0;  // Waiting ones too. They keep the monitor from being deflated.
  std::atomic<u32> spin_credit_ = 4;
  LinkedQueue<Waiter> waiting_;  // Guarded by the monitor itself, as is the next.
  // A notified thread could only block again while the notifier has the lock, so each release wakes one of these.
  LinkedQueue<Waiter> notified_;

  std::atomic<u32> unmounted_threads_ = 0;  // As blocked_threads_, which leaves these out.
  std::mutex unmounted_entrants_lock_;
  LinkedQueue<UnmountedWaiter> unmounted_entrants_;
};

}  // namespace dewar
