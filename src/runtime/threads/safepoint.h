// Stopping threads. The requester, which is managed, runs the operation itself while its targets are stopped.
#pragma once

#include <functional>
#include <mutex>

#include "runtime/threads/thread.h"

namespace dewar {

// Runs `operation` with `target` stopped; it may be the requester. False if the target has ended.
bool handshake(Thread& requester, Thread& target, const std::function<void()>& operation);

// Runs `operation` with every other thread stopped. It must not run Java code or allocate in the heap.
void at_safepoint(Thread& requester, const std::function<void()>& operation);

// Inside at_safepoint only. The requester is included.
void for_each_thread(const std::function<void(Thread&)>& action);

// A lock that may be held across a safepoint, because its waiters are safe. A plain std::mutex is a *leaf lock*: while
// it is held, nothing may poll, allocate in the heap or take another lock.
class BlockingLock : Pinned {
 public:
  BlockingLock(Thread& thread, std::mutex& mutex) : mutex_(mutex) {
    if (mutex.try_lock()) return;
    const SafeRegion safe(thread);
    mutex.lock();
  }
  ~BlockingLock() { mutex_.unlock(); }

 private:
  std::mutex& mutex_;
};

// Starts one of the VM's own threads, such as a compiler. It has no Java object, never runs Java code, and does not
// keep the VM alive. `body` starts managed.
void start_service_thread(const char* name, std::function<void(Thread&)> body);

}  // namespace dewar
