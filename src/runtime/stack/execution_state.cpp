#include "runtime/stack/execution_state.h"

#include "base/check.h"
#include "os/memory.h"
#include "runtime/code/stubs.h"
#include "runtime/exceptions.h"
#include "runtime/stack/interpreter_frame.h"
#include "runtime/stack/java_frames.h"
#include "runtime/stack/overflow.h"

namespace dewar {
namespace {

// Room beyond the limit for frames that deoptimisation pushes, for the largest frame's operands, and for the reserve.
constexpr size_t kSideStackSlack = kMiB;
constexpr size_t kSmallestJavaStack = 64 * kKiB;

// What @ReservedStackAccess methods may use beyond either limit.
constexpr size_t kCriticalSectionReserve = 32 * kKiB;

bool in_critical_section(Thread& thread) {
  u32 frames_left = kCriticalSectionReserve / sizeof(InterpreterFrame);
  bool found = false;
  walk_java_frames(thread, [&](const JavaFrame& frame) {
    found = frame.method().hints.has(Hints::kReservedStackAccess);
    return !found && --frames_left > 0;
  });
  return found;
}

}  // namespace

bool reserve_side_stack(Thread& thread, size_t java_size) {
  java_size = align_up(std::max(java_size, kSmallestJavaStack), os::page_size());
  u8* side_stack = os::map_memory(java_size + kSideStackSlack, os::Protection::ReadWrite);
  if (side_stack == nullptr) return false;
  thread.execution.side_stack = {reinterpret_cast<Slot*>(side_stack), (java_size + kSideStackSlack) / sizeof(Slot)};
  thread.execution.side_stack_limit = reinterpret_cast<Slot*>(side_stack + java_size);
  return true;
}

void create_execution_state(Thread& thread, u8* stack_low, u8* stack_high) {
  ExecutionState& state = thread.execution;
  const size_t whole = stack_high - stack_low;
  // A thread that native code made may have less than the usual reserve to give.
  const size_t reserve = std::min(kNativeStackReserve, whole * 3 / 4);
  if (state.side_stack.empty() && !reserve_side_stack(thread, whole - reserve))
    fatal("out of native memory for a thread's stack");

  state.stubs = stubs.entries;
  state.thread = &thread;
  // Zeroed memory is an empty boundary.
  state.top_frame = reinterpret_cast<InterpreterFrame*>(state.side_stack.data());
  state.native_stack_limit = bits_of_pointer(stack_low + reserve);
  state.native_stack_end = bits_of_pointer(stack_high);
  u64 limit = thread.stack_limit.load();
  while (limit != Thread::kPollLimit && !thread.stack_limit.compare_exchange_weak(limit, state.native_stack_limit)) {
  }
}

void destroy_execution_state(Thread& thread) {
  const std::span<Slot> side_stack = std::exchange(thread.execution.side_stack, {});
  os::unmap_memory(reinterpret_cast<u8*>(side_stack.data()), side_stack.size_bytes());
}

Result<void> check_stack_room(Thread& thread, const Slot* side_stack_end) {
  const ExecutionState& state = thread.execution;
  const i64 excess = std::max<i64>(static_cast<i64>(state.native_stack_limit - bits_of_pointer(state.exit_sp)),
                                   (side_stack_end - state.side_stack_limit) * static_cast<i64>(sizeof(Slot)));
  if (excess <= 0 || (excess < static_cast<i64>(kCriticalSectionReserve) && in_critical_section(thread))) return {};
  return raise_stack_overflow(thread);
}

}  // namespace dewar
