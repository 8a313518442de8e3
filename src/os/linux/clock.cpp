#include "os/clock.h"

#include <ctime>

namespace dewar::os {
namespace {

i64 read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * kNanosPerSecond + time.tv_nsec;
}

}  // namespace

i64 monotonic_nanos() { return read_clock(CLOCK_MONOTONIC); }

i64 wall_clock_nanos() { return read_clock(CLOCK_REALTIME); }

}  // namespace dewar::os
