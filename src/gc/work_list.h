// What is left to scan in a trace. Each worker has a private stack, and gives half of it away when another is idle, so
// the common path has no atomic operation.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "object/ref.h"

namespace dewar::gc {

// A whole object if `end` is null; else the slots from `start` up to `end`, whichever objects they belong to.
struct Task {
  Ref<> start;
  Ref<> end;
};

using TaskStack = std::vector<Task>;

class TaskExchange : Pinned {
 public:
  bool is_wanted() const { return wanted_.load(std::memory_order_relaxed); }

  // Gives away the older half of the stack, which leads to the most work.
  void share(TaskStack& stack);

  // Refills an empty stack, waiting if need be. False once no worker has anything left. The worker that starts the
  // trace is busy from the beginning, and the others only after they have taken something.
  bool take(TaskStack& stack, bool was_busy);

 private:
  void publish();

  std::mutex lock_;
  std::condition_variable changed_;
  std::vector<TaskStack> offered_;
  u32 busy_ = 1;
  u32 idle_ = 0;
  // Busy workers read the first and idle ones the second, both without the lock.
  alignas(64) std::atomic<bool> wanted_ = false;
  std::atomic<bool> has_news_ = false;
};

}  // namespace dewar::gc
