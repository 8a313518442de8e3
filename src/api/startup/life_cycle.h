// The start and the end of the VM.
#pragma once

#include <string>

#include "runtime/root.h"

namespace dewar {

// Boots the VM with the options that have been parsed. The calling thread becomes "main", and returns managed.
// A failure ends the process, with status 1 and a message, because half a VM cannot be taken down again.
Thread& start_vm();

// DestroyJavaVM: waits for the other threads, runs the shutdown hooks, and stops whatever daemons remain.
void finish_vm(Thread& thread);

// Runtime.halt.
[[noreturn]] void halt_vm(Thread& thread, int status);

// Where the JDK that the VM is part of keeps the native library called `name`.
std::string jdk_library_path(std::string_view name);

}  // namespace dewar
