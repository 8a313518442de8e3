// A thread that the VM knows.
//
// It is either *managed*, when it may touch the heap and must poll, or *safe*, when it is in native code or blocked
// and others may move its objects and read its stack. Any function that takes a Thread& expects it managed, and may
// let objects move.
#pragma once

#include <atomic>

#include "base/result.h"
#include "gc/allocator.h"
#include "object/object.h"
#include "runtime/stack/execution_state.h"
#include "runtime/threads/signal.h"

namespace dewar {

class Monitor;
class RootBase;
struct JniThread;

// The objects that a thread has fast-locked, innermost last. A recursive lock is the same object again, directly above.
// Below the first entry is always a null, so that generated code may read the top without checking for emptiness.
struct LockStack {
  static constexpr u32 kCapacity = 15;

  u32 count = 0;
  Ref<> sentinel;
  Ref<> entries[kCapacity];
};

// How often and for how long a thread has been held up in one way.
struct Delays {
  u64 count = 0;
  i64 nanos = 0;
};

// A pointer to another thread, such as Thread.eetop, is valid until the holder next polls or is safe: a thread that
// has ended is freed only at a safepoint.
class Thread : Pinned {
 public:
  // Null on a thread that is not attached. Safe in a signal handler.
  static Thread* current();

  bool poll_requested() const { return stack_limit.load(std::memory_order_relaxed) == kPollLimit; }
  // Runs whatever handshake or safepoint waits for this thread.
  void poll() {
    if (poll_requested()) [[unlikely]]
      handle_poll();
  }

  // See SafeRegion. `enter_managed` waits for any operation that has the thread stopped.
  void enter_safe() {
    is_safe_.store(1, std::memory_order_release);
    if (is_stop_requested_.load(std::memory_order_relaxed)) [[unlikely]]
      report_stopped();
  }
  void enter_managed() {
    is_safe_.store(0);
    if (is_stop_requested_.load()) [[unlikely]]
      wait_until_resumed();
  }
  bool is_safe() const { return is_safe_.load() != 0; }

  // For generated code that makes the same transitions.
  static i32 safety_offset() { return offsetof(Thread, is_safe_); }
  static i32 stop_request_offset() { return offsetof(Thread, is_stop_requested_); }

  // Its Roots, the references below, its lock stack, and its frames (through visit_stack_roots).
  void visit_roots(RootVisitor& visitor);

  // A limit that no stack pointer is above, so that the check for overflow is also the poll.
  static constexpr u64 kPollLimit = ~u64{0};

  // Generated code uses the following. The hottest come first, for short displacements.
  std::atomic<u64> stack_limit;  // execution.native_stack_limit, or kPollLimit.
  AllocationBuffer allocation_buffer;
  Ref<> pending_exception;
  Ref<> java_thread;  // What Thread.currentThread returns.
  LockStack lock_stack;
  ExecutionState execution;

  Ref<> carrier_thread;  // The platform thread's object. Null for the VM's own threads.
  Ref<> scoped_value_cache;
  RootBase* roots = nullptr;
  JniThread* jni = nullptr;  // Belongs to the JNI layer.

  gc::AllocationHistory allocation_history;
  u32 hash_state = 0;  // Of the generator of identity hashes.
  i32 os_id = 0;       // 0 until the thread runs.

  i64 lock_owner_id = 0;               // The id of java_thread; negative and unique if it has none.
  u64 inflated_lock_count = 0;         // How often it has entered the inflated monitors that it owns.
  Monitor* awaited_monitor = nullptr;  // The one that it is blocked on, or waiting in.
  Signal park_permit;
  Signal wakeup;  // Ends a sleep or a wait, for the thread to look at why.
  Delays blocked;
  Delays waited;

 private:
  friend class ThreadControl;

  void handle_poll();
  void report_stopped();
  void wait_until_resumed();

  std::atomic<u32> is_safe_ = 1;
  std::atomic<bool> is_stop_requested_ = false;
};

// The thread is safe for the scope, which must not touch the heap. Anything that may block for long needs one.
class SafeRegion : Pinned {
 public:
  explicit SafeRegion(Thread& thread) : thread_(thread) { thread.enter_safe(); }
  ~SafeRegion() { thread_.enter_managed(); }

 private:
  Thread& thread_;
};

}  // namespace dewar
