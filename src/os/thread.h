// The operating system's threads.
#pragma once

#include <functional>
#include <span>

#include "base/types.h"

namespace dewar::os {

// The thread is never joined. False if the system has no room for it.
[[nodiscard]] bool start_thread(size_t stack_size, std::function<void()> body);

// The calling thread's stack, without its guard.
std::span<u8> current_stack();

// For debuggers and process listings, which show only the start of a long name.
void name_current_thread(const char* name);

void yield_processor();

using ThreadId = i32;
ThreadId current_thread_id();

// Of a running thread of this process, in nanoseconds; -1 if there is none.
i64 thread_cpu_nanos(ThreadId thread, bool user_mode_only);

}  // namespace dewar::os
