// Threads by their Java ids. It is made and used within one safepoint.
#pragma once

#include <map>

#include "object/library.h"
#include "runtime/threads/lifecycle.h"
#include "runtime/threads/safepoint.h"

namespace dewar::management {

inline std::map<i64, Thread*> threads_by_id() {
  std::map<i64, Thread*> threads;
  for_each_thread([&](Thread& thread) {
    if (is_visible_platform_thread(thread)) threads[lib::Thread_tid.get(thread.carrier_thread)] = &thread;
  });
  return threads;
}

}  // namespace dewar::management
