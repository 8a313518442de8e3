// Java stacks as text, made without running Java.
#pragma once

#include <string>

#include "runtime/root.h"

namespace dewar {

// A line "\tat ..." for each frame of the current thread or a stopped one.
std::string format_stack(Thread& thread);

// The class, the message and the stack trace, without the cause.
std::string format_throwable(Ref<> throwable);

// Prints every Java thread with its stack, as SIGQUIT asks.
void print_thread_dump(Thread& requester);

}  // namespace dewar
