// A thread that the VM knows.
//
// It is either *managed*, when it may touch the heap and must poll, or *safe*, when it is in native code or blocked
// and others may move its objects and read its stack. Any function that takes a Thread& expects it managed, and may
// let objects move.
#pragma once

#include <atomic>

#include "base/result.h"
#include "gc/allocation_buffer.h"
#include "object/object.h"
#include "runtime/stack/execution_state.h"

namespace dewar {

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
  void enter_safe();
  void enter_managed();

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

 private:
  void handle_poll();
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
