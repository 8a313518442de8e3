// StackOverflowError and OutOfMemoryError: thrown when there is no stack to run a constructor on, or no heap to
// allocate from. Both are put together by hand, and the second ahead of time.
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "base/check.h"
#include "base/flags.h"
#include "base/text.h"
#include "gc/heap.h"
#include "gc/root_set.h"
#include "object/library.h"
#include "os/identity.h"
#include "runtime/allocation.h"
#include "runtime/backtrace.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"
#include "runtime/threads/scoped_values.h"

namespace dewar {
namespace {

// As Throwable's constructor leaves it, but for the stack trace, and with suppression disabled.
Result<Ref<>> new_error(Thread& thread, const Class& type, const char* message) {
  const Root text(thread, message != nullptr ? TRY(intern_string(thread, message)) : Ref<>());
  const Ref<> error = TRY(new_instance(thread, type));
  lib::Throwable_detailMessage.set(error, text.get());
  lib::Throwable_cause.set(error, error);
  lib::Throwable_stackTrace.set(error, lib::Throwable_UNASSIGNED_STACK.get(lib::Throwable->mirror()));
  return error;
}

Thrown raise_without_java(Thread& thread, const Class& type, const char* message) {
  const Root error(thread, TRY(new_error(thread, type, message)));
  TRY(fill_in_stack_trace(thread, error));
  return rethrow(thread, error.get());
}

class OutOfMemoryPool {
 public:
  Result<void> create(Thread& thread) {
    const Ref<> shared = TRY(new_error(thread, *lib::OutOfMemoryError, kHeapExhausted));
    // Nulls make a throwable immutable, so that threads can share it.
    lib::Throwable_cause.set(shared, nullptr);
    lib::Throwable_stackTrace.set(shared, nullptr);
    last_resort_ = roots_.add(shared);
    return fill(thread);
  }

  Ref<> take(Thread& thread) {
    if (last_resort_ == nullptr) fatal("the heap is too small for the VM to start");
    Ref<>* slot = pop();
    if (slot == nullptr) return *last_resort_;
    const Ref<> error = *slot;
    roots_.remove(slot);
    fill_in_reserved_stack_trace(thread, error);
    wants_refill_ = true;
    return error;
  }

  void refill(Thread& thread) {
    if (!wants_refill_.load(std::memory_order_relaxed)) return;
    const MemoryUsage usage = heap_usage();
    // Clearing the flag first also stops the allocations below from coming back here.
    if (usage.used > usage.maximum / 4 * 3 || !wants_refill_.exchange(false)) return;
    const Root pending(thread, take_exception(thread));
    if (!fill(thread).ok()) wants_refill_ = true;
    thread.pending_exception = pending.get();
  }

 private:
  static constexpr size_t kErrors = 4;
  static constexpr size_t kFramesEach = 128;

  Result<void> fill(Thread& thread) {
    while (size() < kErrors) {
      const Root error(thread, TRY(new_error(thread, *lib::OutOfMemoryError, kHeapExhausted)));
      TRY(reserve_stack_trace(thread, error, kFramesEach));
      Ref<>* slot = roots_.add(error.get());
      const std::scoped_lock lock(mutex_);
      errors_.push_back(slot);
    }
    return {};
  }

  size_t size() {
    const std::scoped_lock lock(mutex_);
    return errors_.size();
  }

  Ref<>* pop() {
    const std::scoped_lock lock(mutex_);
    if (errors_.empty()) return nullptr;
    Ref<>* slot = errors_.back();
    errors_.pop_back();
    return slot;
  }

  RootSet roots_;
  Ref<>* last_resort_ = nullptr;
  std::mutex mutex_;
  std::vector<Ref<>*> errors_;
  std::atomic<bool> wants_refill_ = false;
};

OutOfMemoryPool& pool() {
  [[clang::no_destroy]] static OutOfMemoryPool instance;
  return instance;
}

// The messages, and their order, are HotSpot's.
void act_on_first_exhaustion(const char* message) {
  const std::string error = format("java.lang.OutOfMemoryError: %s", message);
  const auto announce = [](const std::string& text) {
    std::puts(text.c_str());
    std::fflush(stdout);
  };
  if (flags::HeapDumpOnOutOfMemoryError) std::fprintf(stderr, "%s\nDewar cannot write heap dumps\n", error.c_str());
  const std::string command = replace_all(flags::OnOutOfMemoryError, "%p", std::to_string(os::current_process_id()));
  if (!command.empty()) {
    announce("#\n# " + error + "\n#   Executing /bin/sh -c \"" + command + "\"...");
    // NOLINTNEXTLINE(bugprone-command-processor): the user gave a shell command.
    if (std::system(command.c_str()) == -1) std::perror("Cannot run the command for OnOutOfMemoryError");
  }
  if (flags::CrashOnOutOfMemoryError) {
    announce("Aborting due to " + error);
    fatal("OutOfMemory encountered: %s", message);
  }
  if (flags::ExitOnOutOfMemoryError) {
    constexpr int kStatus = 3;
    announce("Terminating due to " + error);
    std::_Exit(kStatus);
  }
}

}  // namespace

Result<void> prepare_resource_errors(Thread& thread) {
  TRY(initialize(thread, *lib::StackOverflowError));
  TRY(initialize(thread, *lib::OutOfMemoryError));
  return pool().create(thread);
}

void refill_out_of_memory_pool(Thread& thread) { pool().refill(thread); }

Thrown raise_stack_overflow(Thread& thread) {
  forget_scoped_value_bindings(thread);
  return raise_without_java(thread, *lib::StackOverflowError, nullptr);
}

Thrown raise_out_of_memory(Thread& thread, const char* message) {
  forget_scoped_value_bindings(thread);
  const std::string_view shortage = message != nullptr ? message : "";
  // As in HotSpot, a shortage of native memory or of threads sets nothing off.
  const bool is_a_limit_of_the_vm = shortage == kHeapExhausted || shortage == "Metaspace" ||
                                    shortage == "Compressed class space" ||
                                    shortage == "Requested array size exceeds VM limit";
  static std::atomic_flag has_been_exhausted;
  if (is_a_limit_of_the_vm && !has_been_exhausted.test_and_set()) act_on_first_exhaustion(message);
  if (shortage != kHeapExhausted) return raise_without_java(thread, *lib::OutOfMemoryError, message);
  return rethrow(thread, pool().take(thread));
}

}  // namespace dewar
