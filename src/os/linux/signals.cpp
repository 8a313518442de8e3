#include "os/signals.h"

#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/address.h"
#include "os/futex.h"
#include "os/linux/fault_context.h"

namespace dewar::os {
namespace {

using Handler = void (*)(int);

struct FaultSignal {
  int number;
  const char* name;
  struct sigaction earlier;
};

FaultSignal fault_signals[] = {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"}, {SIGFPE, "SIGFPE"}, {SIGILL, "SIGILL"}};
FaultHandlers fault_handlers;

std::atomic<u32> queued_counts[NSIG];
std::atomic<u32> signals_ever_queued;

// False if the process had no handler of its own.
bool pass_on(const struct sigaction& earlier, int signal, siginfo_t* info, void* context) {
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) return false;
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
  return true;
}

void handle_fault(int signal, siginfo_t* info, void* untyped_context) {
  auto& context = *static_cast<ucontext_t*>(untyped_context);
  const bool was_sent = info->si_code <= 0;  // By kill, say, and so nothing to do with the instruction.
  if (const u8* continuation =
          was_sent ? nullptr : fault_handlers.recover(program_counter(context), signal == SIGBUS)) {
    set_program_counter(context, continuation);
    return;
  }
  const FaultSignal& kind = *std::ranges::find(fault_signals, signal, &FaultSignal::number);
  if (pass_on(kind.earlier, signal, info, untyped_context)) return;
  RegisterValue registers[kMaxRegisters];
  fault_handlers.crash({signal, kind.name, was_sent ? nullptr : info->si_addr, program_counter(context),
                        stack_pointer(context), read_registers(context, registers)});
}

void queue_signal(int signal) {
  const int interrupted_error = errno;
  ++queued_counts[signal];
  ++signals_ever_queued;
  wake_one(&signals_ever_queued);
  errno = interrupted_error;
}

SignalAction action_of(Handler handler) { return handler == queue_signal ? kQueueAction : bits_of_pointer(handler); }

}  // namespace

void install_fault_handlers(FaultHandlers handlers) {
  fault_handlers = handlers;
  struct sigaction action{};
  action.sa_sigaction = handle_fault;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART | SA_ONSTACK;
  for (FaultSignal& signal : fault_signals) sigaction(signal.number, &action, &signal.earlier);

  // A handler that does nothing, because child processes would inherit SIG_IGN.
  const Handler do_nothing = [](int) {};
  for (const int signal : {SIGPIPE, SIGXFSZ})
    if (signal_action(signal) == kDefaultAction) set_signal_action(signal, bits_of_pointer(do_nothing));
}

void abort_process() {
  set_signal_action(SIGABRT, kDefaultAction);
  std::abort();
}

size_t native_backtrace(std::span<const u8*> addresses) {
  std::span<const u8*> unused = addresses;
  const auto add_frame = [](_Unwind_Context* frame, void* state) {
    auto& rest = *static_cast<std::span<const u8*>*>(state);
    if (rest.empty()) return _URC_END_OF_STACK;
    rest.front() = pointer_from_bits<u8>(_Unwind_GetIP(frame));
    rest = rest.subspan(1);
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(add_frame, &unused);
  return addresses.size() - unused.size();
}

int signal_number(std::string_view name) {
  for (int signal = 1; signal < NSIG; ++signal) {
    const char* candidate = sigabbrev_np(signal);
    if (candidate != nullptr && candidate == name) return signal;
  }
  return name == "IO" ? SIGIO : -1;  // The C library knows this one as POLL.
}

bool is_fault_signal(int signal) { return std::ranges::count(fault_signals, signal, &FaultSignal::number) != 0; }

bool is_shutdown_signal(int signal) { return signal == SIGHUP || signal == SIGINT || signal == SIGTERM; }

int thread_dump_signal() { return SIGQUIT; }

// SIG_DFL and SIG_IGN are 0 and 1, as the class library has them.
SignalAction signal_action(int signal) {
  struct sigaction current{};
  return sigaction(signal, nullptr, &current) == 0 ? action_of(current.sa_handler) : kFailedAction;
}

SignalAction set_signal_action(int signal, SignalAction action) {
  struct sigaction wanted{};
  struct sigaction earlier{};
  wanted.sa_handler = action == kQueueAction ? queue_signal : pointer_from_bits<void(int)>(action);
  wanted.sa_flags = SA_RESTART;
  return sigaction(signal, &wanted, &earlier) == 0 ? action_of(earlier.sa_handler) : kFailedAction;
}

void raise_signal(int signal) { std::raise(signal); }

int next_queued_signal() {
  while (true) {
    const u32 seen = signals_ever_queued;
    for (int signal = 1; signal < NSIG; ++signal) {
      if (queued_counts[signal] == 0) continue;
      --queued_counts[signal];
      return signal;
    }
    wait_on(signals_ever_queued, seen);
  }
}

}  // namespace dewar::os
