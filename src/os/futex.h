// Waiting for a word of memory to change. Unlike std::atomic::wait, it takes a deadline.
#pragma once

#include <atomic>
#include <limits>

#include "base/types.h"
#include "os/clock.h"

namespace dewar::os {

struct Deadline {
  static constexpr i64 kNever = std::numeric_limits<i64>::max();

  // These saturate, so any count that is not negative will do.
  static Deadline after_nanos(i64 nanos) {
    const i64 now = monotonic_nanos();
    return {nanos < kLatest - now ? now + nanos : kLatest};
  }
  static Deadline after_millis(i64 millis) { return after_nanos(to_nanos(millis)); }
  static Deadline at_wall_clock_millis(i64 millis) { return {to_nanos(millis), true}; }

  i64 nanos = kNever;
  bool is_wall_clock = false;

 private:
  static constexpr i64 kLatest = kNever - 1;

  static i64 to_nanos(i64 millis) { return millis < kLatest / kNanosPerMilli ? millis * kNanosPerMilli : kLatest; }
};

// Blocks if `word` holds `expected`. False if the deadline passed; it may also return for no reason.
bool wait_on(std::atomic<u32>& word, u32 expected, Deadline deadline = {});

// The word is not read, and may have been freed.
void wake_one(std::atomic<u32>* word);
void wake_all(std::atomic<u32>* word);

// One step of a busy wait.
void relax();

// Polls `condition` for a few microseconds, which is cheaper than blocking if it comes true.
template <typename Condition>
bool spin_until(Condition condition, u32 steps = 200) {
  for (; steps > 0; steps--) {
    if (condition()) return true;
    relax();
  }
  return condition();
}

}  // namespace dewar::os
