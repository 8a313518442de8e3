#include "runtime/threads/unmounted_waiter.h"

#include "gc/root_set.h"
#include "runtime/threads/continuations.h"
#include "runtime/threads/status.h"
#include "runtime/threads/virtual_threads.h"

namespace dewar {
namespace {

// A waiting thread may be reachable from nowhere else.
RootSet& waiting_threads() {
  [[clang::no_destroy]] static RootSet threads;
  return threads;
}

}  // namespace

UnmountedWaiter::UnmountedWaiter(Thread& thread, Monitor& monitor)
    : monitor_(monitor), virtual_thread_(waiting_threads().add(thread.java_thread)) {
  monitor.unmounted_threads_++;
}

UnmountedWaiter::~UnmountedWaiter() {
  waiting_threads().remove(virtual_thread_);
  monitor_.unmounted_threads_--;
}

std::unique_ptr<UnmountedWaiter> UnmountedWaiter::prepare(Thread& thread, Monitor& monitor) {
  if (!can_unmount_virtual_thread(thread)) return nullptr;
  // It comes first, to keep the monitor through a collection.
  std::unique_ptr<UnmountedWaiter> waiter(new UnmountedWaiter(thread, monitor));
  return prepare_to_unmount(thread) ? std::move(waiter) : nullptr;
}

void UnmountedWaiter::queue() {
  if (!std::exchange(is_queued_, true)) monitor_.unmounted_entrants_.push(*this);
}

bool UnmountedWaiter::lock_or_queue() {
  const std::lock_guard guard(monitor_.unmounted_entrants_lock_);
  if (monitor_.word_.exchange(Monitor::kLockedWithSleepers) != Monitor::kFree) {
    queue();
    announce_blocking(*virtual_thread_);
    return false;
  }
  if (is_queued_) monitor_.unmounted_entrants_.remove(*this);
  return true;
}

bool UnmountedWaiter::lock(Thread& thread, Monitor& monitor) {
  std::unique_ptr<UnmountedWaiter> waiter = prepare(thread, monitor);
  if (waiter == nullptr) return false;
  if (waiter->lock_or_queue()) return true;
  unmount_virtual_thread(thread, *waiter.release());
}

void UnmountedWaiter::wait(Thread& thread, Monitor& monitor, i64 timeout_millis) {
  std::unique_ptr<UnmountedWaiter> waiter = prepare(thread, monitor);
  if (waiter == nullptr) return;
  waiter->depth_before_wait_ = monitor.depth_;
  monitor.waiting_.push(waiter->in_wait_set_);
  announce_waiting(thread.java_thread, timeout_millis);
  monitor.release(thread);
  unmount_virtual_thread(thread, *waiter.release());
}

UnmountedWaiter::Outcome UnmountedWaiter::resume(Thread& thread, UnmountedWaiter* waiter) {
  if (!waiter->lock_or_queue()) return Outcome::StillBlocked;
  const std::unique_ptr<UnmountedWaiter> finished(waiter);
  waiter->monitor_.adopt(thread, std::max<u64>(waiter->depth_before_wait_, 1));
  if (waiter->depth_before_wait_ == 0) return Outcome::Entered;
  if (waiter->in_wait_set_.is_notified) return Outcome::WaitEnded;
  waiter->monitor_.waiting_.remove(waiter->in_wait_set_);
  return is_interrupted(thread) ? Outcome::WaitInterrupted : Outcome::WaitEnded;
}

void UnmountedWaiter::notify() {
  announce_notified(*virtual_thread_);
  const std::lock_guard guard(monitor_.unmounted_entrants_lock_);
  monitor_.word_ = Monitor::kLockedWithSleepers;
  queue();
}

void UnmountedWaiter::wake_one(Monitor& monitor) {
  std::unique_lock guard(monitor.unmounted_entrants_lock_);
  UnmountedWaiter* waiter = monitor.unmounted_entrants_.pop();
  if (waiter == nullptr) return;
  waiter->is_queued_ = false;
  const Ref<> virtual_thread = *waiter->virtual_thread_;
  guard.unlock();
  unblock(virtual_thread);
}

}  // namespace dewar
