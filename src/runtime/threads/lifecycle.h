// How threads join the VM and leave it.
//
// A thread is first *attached*, which gives it a Thread and stacks, and then *bound* to a java.lang.Thread, from when
// Java code sees it as alive.
#pragma once

#include "runtime/root.h"

namespace dewar {

// Both run on the thread itself, managed: `attached` before it runs any Java code, and `detaching` after the last.
// Threads of start_service_thread have neither.
struct ThreadHooks {
  void (*attached)(Thread& thread);
  void (*detaching)(Thread& thread);
};
void set_thread_hooks(ThreadHooks hooks);

// The calling OS thread is not attached yet, and returns managed. Needs the heap and create_execution_engine.
Thread& attach_current_thread();

// Makes the "system" and "main" thread groups and the "main" thread, initialising their classes.
Result<void> bind_main_thread(Thread& thread);

// For AttachCurrentThread. A null `name` means a generated one, and a null `group` the main group.
Result<void> bind_attached_thread(Thread& thread, const char* name, Handle<> group, bool is_daemon);

// The root of the thread groups, once the main thread is bound.
Ref<> system_thread_group();

// Thread.start0.
Result<void> start_java_thread(Thread& thread, Handle<> java_thread);

// Ends the current thread, which is managed and has no Java frames, and frees `thread`. If it is bound, this hands its
// pending exception to the uncaught-exception handler, runs Thread.exit and wakes its joiners. It releases any monitors
// still held.
void detach_current_thread(Thread& thread);

// Of the platform threads that Java code can see.
struct ThreadCounts {
  u32 live;
  u32 daemon;
  u32 peak;
  u64 started;
  u64 bytes_allocated_by_ended;
};
ThreadCounts thread_counts();
void reset_peak_thread_count();

// False for the VM's own threads, and for those that are starting or ending. `thread` is the current thread or a
// stopped one.
bool is_visible_platform_thread(const Thread& thread);

// Blocks until no other thread that is not a daemon is alive.
void wait_for_non_daemon_threads(Thread& thread);

// Stops every other thread for good, at its next poll or when it returns from native code. The caller may go on using
// the VM, but must not wait for another thread.
void halt_other_threads(Thread& thread);

}  // namespace dewar
