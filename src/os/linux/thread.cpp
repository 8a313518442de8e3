#include "os/thread.h"

#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <ctime>
#include <memory>

#include "base/check.h"
#include "os/clock.h"
#include "os/memory.h"

namespace dewar::os {

bool start_thread(size_t stack_size, std::function<void()> body) {
  using Body = std::function<void()>;
  const auto run = [](void* argument) -> void* {
    const std::unique_ptr<Body> owned(static_cast<Body*>(argument));
    (*owned)();
    return nullptr;
  };
  auto* argument = new Body(std::move(body));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread{};
  const bool started = pthread_attr_setstacksize(&attributes, align_up(stack_size, page_size())) == 0 &&
                       pthread_create(&thread, &attributes, run, argument) == 0;
  pthread_attr_destroy(&attributes);
  if (!started) delete argument;
  return started;
}

std::span<u8> current_stack() {
  pthread_attr_t attributes;
  void* low = nullptr;
  size_t size = 0;
  DEWAR_CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {static_cast<u8*>(low), size};
}

void name_current_thread(const char* name) {
  // The first thread's name is also the process's.
  if (gettid() != getpid()) prctl(PR_SET_NAME, name);
}

void yield_processor() { sched_yield(); }

ThreadId current_thread_id() { return gettid(); }

i64 thread_cpu_nanos(ThreadId thread, bool user_mode_only) {
  // The kernel's encoding of a thread's clocks. POSIX has a name only for the one that includes system time.
  constexpr u32 kPerThread = 4, kUserTime = 1, kScheduledTime = 2;
  const u32 clock = ~static_cast<u32>(thread) << 3 | kPerThread | (user_mode_only ? kUserTime : kScheduledTime);
  timespec time{};
  if (clock_gettime(static_cast<clockid_t>(clock), &time) != 0) return -1;
  return time.tv_sec * kNanosPerSecond + time.tv_nsec;
}

}  // namespace dewar::os
