// Signals: faults of the running thread, and requests from outside the process.
#pragma once

#include <span>
#include <string_view>

#include "base/types.h"

namespace dewar::os {

struct RegisterValue {
  const char* name;
  u64 value;
};

// An instruction that faulted.
struct Fault {
  int signal;
  const char* signal_name;
  const void* address;  // That the instruction tried to use.
  const u8* pc;
  u8* sp;
  std::span<const RegisterValue> registers;
};

// Both run in the signal handler. `recover` gives the place to continue at, or null. Failing that, the fault goes to
// the handler that the process had before, if there was one, and otherwise to `crash`, which is re-entered if it
// faults.
struct FaultHandlers {
  const u8* (*recover)(const u8* pc, bool is_unbacked_page);
  void (*crash)(const Fault& fault);
};

// Also keeps a broken pipe, or a file that is too large, from ending the process: the system call fails instead.
void install_fault_handlers(FaultHandlers handlers);

// Ends the process as an uncaught SIGABRT does.
[[noreturn]] void abort_process();

// The return addresses of the calling thread's native frames, as far as they can be unwound. Returns how many.
size_t native_backtrace(std::span<const u8*> addresses);

// By its name without "SIG"; -1 if there is none.
int signal_number(std::string_view name);
bool is_fault_signal(int signal);
// SIGHUP, SIGINT and SIGTERM.
bool is_shutdown_signal(int signal);
int thread_dump_signal();

// As the class library numbers them. Any other value is the address of a C function.
using SignalAction = u64;
constexpr SignalAction kDefaultAction = 0;
constexpr SignalAction kIgnoreAction = 1;
constexpr SignalAction kQueueAction = 2;  // For next_queued_signal.
constexpr SignalAction kFailedAction = ~u64{0};

SignalAction signal_action(int signal);
// Returns the previous action.
SignalAction set_signal_action(int signal, SignalAction action);
void raise_signal(int signal);

// Blocks until there is one. One thread alone may call this.
int next_queued_signal();

}  // namespace dewar::os
