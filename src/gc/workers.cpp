#include "gc/workers.h"

#include <algorithm>
#include <atomic>

#include "os/futex.h"
#include "os/resources.h"
#include "os/thread.h"

namespace dewar::gc {
namespace {

constexpr u32 kMaxWorkers = 16;
constexpr size_t kHelperStackSize = 256 * kKiB;
constexpr u32 kOpen = 1U << 31;

const std::function<void(u32)>* current_job = nullptr;
std::atomic<u32> jobs_posted = 0;
std::atomic<u32> participation = 0;  // The number of helpers in the job, and kOpen while more may join.
u32 helpers_started = 0;

bool try_to_join() {
  u32 state = participation.load();
  while ((state & kOpen) != 0) {
    if (participation.compare_exchange_weak(state, state + 1)) return true;
  }
  return false;
}

[[noreturn]] void help(u32 worker) {
  os::name_current_thread("GC helper");
  for (u32 seen = 0;;) {
    while (jobs_posted.load() == seen) os::wait_on(jobs_posted, seen);
    seen = jobs_posted.load();
    if (!try_to_join()) continue;
    (*current_job)(worker);
    if (participation.fetch_sub(1) == 1) os::wake_one(&participation);
  }
}

}  // namespace

u32 worker_count() {
  static const u32 count = std::min(os::processor_count(), kMaxWorkers);
  return count;
}

void run_on_workers(const std::function<void(u32)>& job) {
  while (helpers_started + 1 < worker_count() &&
         os::start_thread(kHelperStackSize, [worker = helpers_started + 1] { help(worker); }))
    helpers_started++;
  current_job = &job;
  participation = kOpen;
  jobs_posted++;
  os::wake_all(&jobs_posted);
  job(0);
  participation &= ~kOpen;
  os::spin_until([] { return participation.load() == 0; });
  while (const u32 busy = participation.load()) os::wait_on(participation, busy);
}

void parallel_for(size_t count, const std::function<void(size_t)>& action) {
  std::atomic<size_t> next = 0;
  const auto job = [&](u32 /*worker*/) {
    for (size_t index = next++; index < count; index = next++) action(index);
  };
  if (count > 1) {
    run_on_workers(job);
  } else {
    job(0);
  }
}

}  // namespace dewar::gc
