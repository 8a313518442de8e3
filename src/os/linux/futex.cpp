#include "os/futex.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <ctime>

namespace dewar::os {

bool wait_on(std::atomic<u32>& word, u32 expected, Deadline deadline) {
  // Only the bitset form takes an absolute time.
  const int operation = FUTEX_WAIT_BITSET_PRIVATE | (deadline.is_wall_clock ? FUTEX_CLOCK_REALTIME : 0);
  const timespec time{deadline.nanos / kNanosPerSecond, deadline.nanos % kNanosPerSecond};
  const timespec* limit = deadline.nanos == Deadline::kNever ? nullptr : &time;
  return syscall(SYS_futex, &word, operation, expected, limit, nullptr, FUTEX_BITSET_MATCH_ANY) == 0 ||
         errno != ETIMEDOUT;
}

void wake_one(std::atomic<u32>* word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1); }

void wake_all(std::atomic<u32>* word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX); }

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __builtin_arm_isb(0xf);
#endif
}

}  // namespace dewar::os
