// A flag that any thread may raise and one thread waits for. Raising it twice is the same as raising it once.
#pragma once

#include "os/futex.h"

namespace dewar {

class Signal : Pinned {
 public:
  void raise() {
    if (state_.exchange(kRaised) == kAwaited) os::wake_one(&state_);
  }

  // Lowers it, and says whether it was raised.
  bool take() { return state_.exchange(kLowered) == kRaised; }

  // Takes it, blocking first if need be. False if the deadline came first.
  bool wait(os::Deadline deadline = {}) {
    u32 expected = kLowered;
    state_.compare_exchange_strong(expected, kAwaited);
    while (state_.load() == kAwaited && os::wait_on(state_, kAwaited, deadline)) continue;
    return take();
  }

 private:
  enum : u32 { kLowered, kRaised, kAwaited };
  std::atomic<u32> state_ = kLowered;
};

}  // namespace dewar
