// Touching native memory that may have gone, as when a mapped file is truncated.
#pragma once

#include "runtime/exceptions.h"

namespace dewar {

// Runs `access`, which holds no lock and owns nothing, and throws InternalError if it meets such a page.
template <typename Access>
Result<void> guarded_access(Thread& thread, Access access) {
  void* resumption[5];  // As __builtin_setjmp requires.
  if (__builtin_setjmp(resumption) != 0)
    return raise(thread, exception::Internal, "a fault occurred in an unsafe memory access operation");
  thread.execution.after_memory_fault = resumption;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  access();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread.execution.after_memory_fault = nullptr;
  return {};
}

}  // namespace dewar
