#include "runtime/threads/continuations.h"

#include "base/check.h"
#include "object/library.h"
#include "runtime/call.h"
#include "runtime/classes/by_name.h"
#include "runtime/exceptions.h"
#include "runtime/stack/mount.h"
#include "runtime/stack/stack_chunk.h"
#include "runtime/threads/unmounted_waiter.h"
#include "runtime/threads/virtual_threads.h"

namespace dewar {
namespace {

LibraryField<Ref<>> chunk_field;
LibraryField<Ref<>> scope_field;
Method* enter_method = nullptr;

u64 lock_count(const Thread& thread) { return thread.lock_stack.count + thread.inflated_lock_count; }

// A virtual thread starts with no locks: its carrier's are all inflated, and are left out of the count meanwhile.
class MountScope : Pinned {
 public:
  MountScope(Thread& thread, Handle<> continuation, bool is_virtual_thread)
      : thread_(thread),
        mount_{.continuation = continuation,
               .is_virtual_thread = is_virtual_thread,
               .outer = thread.execution.mount,
               .exit_sp = thread.execution.exit_sp,
               .top_frame = thread.execution.top_frame,
               .entry_frame = thread.execution.entry_frame,
               .lock_count = lock_count(thread)} {
    thread.execution.mount = &mount_;
    if (is_virtual_thread) thread.inflated_lock_count = 0;
  }

  ~MountScope() {
    thread_.execution.mount = mount_.outer;
    if (!mount_.is_virtual_thread) return;
    thread_.lock_stack.count = 0;
    thread_.inflated_lock_count = mount_.lock_count;
  }

 private:
  Thread& thread_;
  Mount mount_;
};

// `entry_frame` and `locks` are as the continuation's innermost frame has them.
Pinning pinning_of(const Mount& mount, const EntryFrame& entry_frame, u64 locks) {
  if (mount.pin_count > 0) return Pinning::CriticalSection;
  if (!mount.is_virtual_thread && locks != mount.lock_count) return Pinning::Monitor;
  return entry_frame.previous == mount.entry_frame ? Pinning::None : Pinning::Native;
}

Pinning pinning_of_innermost(const Thread& thread) {
  return pinning_of(*thread.execution.mount, *thread.execution.entry_frame, lock_count(thread));
}

FramesToPark mounted_frames(Thread& thread) {
  const ExecutionState& state = thread.execution;
  const u32 fast_locks = state.mount->is_virtual_thread ? thread.lock_stack.count : 0;
  return {state.exit_sp, state.top_frame, state.mount->top_frame, {thread.lock_stack.entries, fast_locks}};
}

// The builtin that is running has a frame of the interpreter's or a stub's.
FramesToPark frames_of_builtins_caller(Thread& thread) {
  FramesToPark frames = mounted_frames(thread);
  StackWalker builtin(thread.execution);
  if (builtin.kind() == StackWalker::Kind::Activation) {
    frames.top_frame = frames.top_frame->caller();
  } else {
    frames.sp += builtin.code().object.header.frame_size + arch::kReturnAddressSize;
  }
  return frames;
}

Result<void> reserve_chunk(Thread& thread, const FramesToPark& frames) {
  const Handle<> continuation = thread.execution.mount->continuation;
  const Ref<> chunk = TRY(ParkedFrames::reserve(thread, chunk_field.get(continuation.get()), frames));
  if (chunk != chunk_field.get(continuation.get())) chunk_field.set(continuation.get(), chunk);
  return {};
}

[[noreturn]] void park_frames(Thread& thread, const FramesToPark& frames, UnmountedWaiter* waiter) {
  ExecutionState& state = thread.execution;
  ParkedFrames& parked = ParkedFrames::store(thread, chunk_field.get(state.mount->continuation.get()), frames);
  parked.waiter = waiter;
  if (state.mount->is_virtual_thread) parked.inflated_lock_count = thread.inflated_lock_count;
  state.top_frame = frames.outer_frame;
  stubs.continue_at(thread, reinterpret_cast<u8*>(state.entry_frame), stubs.entry_return);
  DEWAR_UNREACHABLE();
}

Result<void> resume(Thread& thread, Ref<> chunk) {
  using enum UnmountedWaiter::Outcome;
  ParkedFrames& parked = *ParkedFrames::in(chunk);
  TRY(parked.check_room(thread));
  const auto outcome = parked.waiter != nullptr ? UnmountedWaiter::resume(thread, parked.waiter) : Entered;
  if (outcome == StillBlocked) return {};
  parked.unpack(thread, chunk);
  thread.inflated_lock_count += parked.inflated_lock_count;
  // After a wait the top frame is the interpreter's for Object.wait0. Run again, that throws with the right trace.
  if (outcome == WaitInterrupted) thread.execution.repeats_instruction = true;
  if (outcome == WaitEnded) thread.execution.top_frame = thread.execution.top_frame->caller();
  return parked.run(thread, *enter_method);
}

}  // namespace

void prepare_continuations(Class& continuation_class) {
  chunk_field = {library_field(continuation_class, "tail", "Ljdk/internal/vm/StackChunk;").offset};
  scope_field = {library_field(continuation_class, "scope", "Ljdk/internal/vm/ContinuationScope;").offset};
  enter_method = &library_method(continuation_class, "enter", "(Ljdk/internal/vm/Continuation;Z)V");
  library_method(continuation_class, "enterSpecial", "(Ljdk/internal/vm/Continuation;ZZ)V").hints.bits |=
      Hints::kHidden;
  let_collector_scan_chunks();
}

Result<void> run_continuation(Thread& thread, Handle<> continuation, bool is_virtual_thread) {
  const MountScope scope(thread, continuation, is_virtual_thread);
  if (const Ref<> chunk = chunk_field.get(continuation.get())) return resume(thread, chunk);
  TRY(call(thread, *enter_method, {continuation.get(), false}));
  return {};
}

Result<Pinning> yield_continuation(Thread& thread) {
  // The library names a continuation as current a few calls before it is entered, and after it has left.
  if (thread.execution.mount == nullptr) return Pinning::Native;
  if (const Pinning pinning = pinning_of_innermost(thread); pinning != Pinning::None) return pinning;
  const FramesToPark frames = frames_of_builtins_caller(thread);
  TRY(reserve_chunk(thread, frames));
  park_frames(thread, frames, nullptr);
}

Pinning pinning_within(Thread& thread, Ref<> scope) {
  const EntryFrame* entry_frame = thread.execution.entry_frame;
  u64 locks = lock_count(thread);
  for (const Mount* mount = thread.execution.mount; mount != nullptr; mount = mount->outer) {
    const Pinning pinning = pinning_of(*mount, *entry_frame, locks);
    if (pinning != Pinning::None || scope_of(mount->continuation.get()) == scope) return pinning;
    entry_frame = mount->entry_frame;
    locks = mount->lock_count;
  }
  return Pinning::None;
}

ParkedFrames* parked_frames_of(Ref<> continuation) { return ParkedFrames::in(chunk_field.get(continuation)); }

Ref<> scope_of(Ref<> continuation) { return scope_field.get(continuation); }

bool can_unmount_virtual_thread(Thread& thread) {
  const Mount* mount = thread.execution.mount;
  return mount != nullptr && mount->is_virtual_thread && pinning_of_innermost(thread) == Pinning::None &&
         virtual_state_of(thread.java_thread) == VirtualState::Running;
}

bool prepare_to_unmount(Thread& thread) {
  if (reserve_chunk(thread, mounted_frames(thread)).ok()) return true;
  take_exception(thread);
  return false;
}

void unmount_virtual_thread(Thread& thread, UnmountedWaiter& waiter) {
  park_frames(thread, mounted_frames(thread), &waiter);
}

}  // namespace dewar
