// A requester and its target meet as in Dekker's algorithm: one writes "stop" and reads "safe", and the other writes
// "managed" and reads "stop". So returning from native code costs one fence, and calling it costs none.
#include "runtime/threads/safepoint.h"

#include <algorithm>
#include <vector>

#include "gc/root_set.h"
#include "os/futex.h"
#include "runtime/threads/lifecycle.h"
#include "runtime/threads/thread_list.h"

namespace dewar {
namespace {

// enter_safe has no fence, so its wake-up can in principle be missed.
constexpr i64 kRecheckMillis = 1;

// Held for a whole operation, and to change the lists.
[[clang::no_destroy]] std::mutex operation_lock;
[[clang::no_destroy]] std::vector<Thread*> threads;
[[clang::no_destroy]] std::vector<Thread*> ended_threads;
u32 threads_created = 0;
// While a requester waits for the lock, its target's address must not pass to a new thread.
std::atomic<u32> pending_handshakes = 0;

// The thread that has stopped all the others. It holds the lock already, so its further operations just run.
std::atomic<Thread*> world_owner = nullptr;

std::atomic<u32> resumptions = 0;
std::atomic<u32> threads_waiting_to_resume = 0;

struct ThreadRoots final : RootSource {
  void visit_roots(RootVisitor& visitor, bool /*young_only*/) override {
    for (Thread* thread : threads) thread->visit_roots(visitor);
  }
} thread_roots;

template <typename Action>
void with_operation_lock(Thread* thread, Action action) {
  if (thread == nullptr) {
    const std::lock_guard guard(operation_lock);
    action();
  } else if (world_owner.load() == thread) {
    action();
  } else {
    const BlockingLock guard(*thread, operation_lock);
    action();
  }
}

}  // namespace

class ThreadControl {
 public:
  static void stop(Thread& requester, std::span<Thread* const> targets) {
    for (Thread* target : targets) {
      if (target == &requester) continue;
      target->is_stop_requested_ = true;
      if (!target->is_safe()) target->stack_limit = Thread::kPollLimit;
    }
    for (Thread* target : targets) {
      if (target != &requester) await_stop(*target);
    }
  }

  static void resume(std::span<Thread* const> targets) {
    for (Thread* target : targets) target->is_stop_requested_ = false;
    resumptions++;
    if (threads_waiting_to_resume.load() > 0) os::wake_all(&resumptions);
  }

 private:
  static void await_stop(Thread& target) {
    while (!os::spin_until([&] { return target.is_safe(); })) {
      target.stack_limit = Thread::kPollLimit;  // The thread may have moved its limit meanwhile.
      os::wait_on(target.is_safe_, 0, os::Deadline::after_millis(kRecheckMillis));
    }
  }
};

void Thread::handle_poll() {
  stack_limit = execution.native_stack_limit;
  if (is_stop_requested_.load()) wait_until_resumed();
}

void Thread::report_stopped() { os::wake_one(&is_safe_); }

void Thread::wait_until_resumed() {
  do {
    is_safe_ = 1;
    report_stopped();
    threads_waiting_to_resume++;
    for (u32 seen = resumptions.load(); is_stop_requested_.load(); seen = resumptions.load())
      os::wait_on(resumptions, seen);
    threads_waiting_to_resume--;
    is_safe_ = 0;
  } while (is_stop_requested_.load());
}

bool handshake(Thread& requester, Thread& target, const std::function<void()>& operation) {
  if (&target == &requester) {
    operation();
    return true;
  }
  bool is_alive = false;
  pending_handshakes++;
  with_operation_lock(&requester, [&] {
    Thread* const targets[] = {&target};
    is_alive = std::ranges::count(threads, &target) > 0;
    if (!is_alive) return;
    if (world_owner.load() == &requester) return operation();
    ThreadControl::stop(requester, targets);
    operation();
    ThreadControl::resume(targets);
  });
  pending_handshakes--;
  return is_alive;
}

void at_safepoint(Thread& requester, const std::function<void()>& operation) {
  if (world_owner.load() == &requester) return operation();
  const BlockingLock guard(requester, operation_lock);
  ThreadControl::stop(requester, threads);
  world_owner = &requester;
  operation();
  if (pending_handshakes.load() == 0) {
    for (const Thread* thread : std::exchange(ended_threads, {})) delete thread;
  }
  world_owner = nullptr;
  ThreadControl::resume(threads);
}

void for_each_thread(const std::function<void(Thread&)>& action) {
  for (Thread* thread : threads) action(*thread);
}

void halt_other_threads(Thread& thread) {
  if (world_owner.load() == &thread) return;
  {
    const SafeRegion safe(thread);
    operation_lock.lock();
  }
  ThreadControl::stop(thread, threads);
  world_owner = &thread;
}

Thread& create_thread(Thread* creator) {
  auto* thread = new Thread();
  with_operation_lock(creator, [&] {
    if (threads_created++ == 0) register_root_source(thread_roots);
    thread->lock_owner_id = -i64{threads_created};
    thread->hash_state = threads_created * 0x9e3779b9U | 1;
    threads.push_back(thread);
  });
  return *thread;
}

void remove_thread(Thread& remover, Thread& thread) {
  with_operation_lock(&remover, [&] {
    std::erase(threads, &thread);
    ended_threads.push_back(&thread);
  });
}

}  // namespace dewar
