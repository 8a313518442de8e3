#include "gc/work_list.h"

#include "os/futex.h"

namespace dewar::gc {
namespace {

constexpr u32 kIdleSpins = 2000;

}  // namespace

void TaskExchange::publish() {
  wanted_.store(idle_ > offered_.size(), std::memory_order_relaxed);
  has_news_.store(!offered_.empty() || busy_ == 0, std::memory_order_relaxed);
}

void TaskExchange::share(TaskStack& stack) {
  const auto middle = stack.begin() + std::ssize(stack) / 2;
  TaskStack half(stack.begin(), middle);
  stack.erase(stack.begin(), middle);
  {
    const std::lock_guard guard(lock_);
    offered_.push_back(std::move(half));
    publish();
  }
  changed_.notify_one();
}

bool TaskExchange::take(TaskStack& stack, bool was_busy) {
  const auto has_news = [this] { return has_news_.load(std::memory_order_relaxed); };
  std::unique_lock guard(lock_);
  busy_ -= was_busy ? 1 : 0;
  idle_++;
  publish();
  if (!has_news()) {
    guard.unlock();
    os::spin_until(has_news, kIdleSpins);
    guard.lock();
    changed_.wait(guard, has_news);
  }
  if (offered_.empty()) {
    changed_.notify_all();
    return false;
  }
  stack.assign(offered_.back().begin(), offered_.back().end());
  offered_.pop_back();
  idle_--;
  busy_++;
  publish();
  return true;
}

}  // namespace dewar::gc
