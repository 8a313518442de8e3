// The full form of an object's lock, for when it is contended or waited on, or does not fit the lock stack.
#pragma once

#include <limits>

#include "runtime/threads/thread.h"

namespace dewar {

class Monitor : Pinned {
 public:
  static constexpr i64 kNoOwner = 0;
  // The object was fast-locked when a contender inflated it. Its owner adopts the monitor when it next looks.
  static constexpr i64 kUnknownOwner = std::numeric_limits<i64>::min();

  explicit Monitor(Ref<> locked_object) : object(locked_object) {}

  // Before the monitor is published.
  void start_as(bool is_fast_locked);
  // `depth` is how many times the object was on the thread's lock stack.
  void adopt(Thread& thread, u32 depth);

  i64 owner_id() const { return owner_.load(std::memory_order_relaxed); }
  bool is_owned_by(const Thread& thread) const { return owner_id() == thread.lock_owner_id; }
  // At a safepoint.
  bool is_idle() const { return word_.load() == kFree && blocked_threads_.load() == 0; }

  void enter(Thread& thread) {
    if (is_owned_by(thread)) {
      depth_++;
      return;
    }
    if (!try_lock()) lock_contended(thread);
    adopt(thread, 1);
  }

  // The rest are for the owner.
  void exit(Thread& thread) {
    if (--depth_ == 0) release(thread);
  }
  // However often it was entered.
  void release(Thread& thread);
  // Until the deadline, an interrupt or a notification; says whether it was notified.
  bool wait(Thread& thread, os::Deadline deadline);
  void notify(bool all);

  Ref<> object;

 private:
  enum : u32 { kFree, kLocked, kLockedWithSleepers };
  struct Waiter;

  // First in, first out, and guarded by the monitor itself.
  class WaiterQueue {
   public:
    void push(Waiter& waiter);
    void remove(Waiter& waiter);
    Waiter* pop();

   private:
    Waiter* first_ = nullptr;
    Waiter* last_ = nullptr;
  };

  bool try_lock() {
    u32 expected = kFree;
    return word_.compare_exchange_strong(expected, kLocked, std::memory_order_acquire);
  }
  bool spin_for_lock();
  void lock_contended(Thread& thread);

  std::atomic<u32> word_ = kFree;
  std::atomic<i64> owner_ = kNoOwner;
  u64 depth_ = 0;
  std::atomic<u32> blocked_threads_ = 0;  // Waiting ones too. They keep the monitor from being deflated.
  std::atomic<u32> spin_credit_ = 4;
  WaiterQueue waiting_;
  // A notified thread could only block again while the notifier has the lock, so each release wakes one of these.
  WaiterQueue notified_;
};

}  // namespace dewar
