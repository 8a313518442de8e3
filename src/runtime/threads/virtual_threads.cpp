#include "runtime/threads/virtual_threads.h"

#include <mutex>

#include "gc/root_set.h"
#include "object/library.h"
#include "runtime/classes/by_name.h"
#include "runtime/stack/mount.h"
#include "runtime/threads/monitors.h"

namespace dewar {
namespace {

constexpr auto kVolatile = std::memory_order_seq_cst;

struct Fields {
  LibraryField<VirtualState> state;
  LibraryField<Ref<>> continuation;
  LibraryField<Ref<>> carrier;
  LibraryField<i64> timeout;
  LibraryField<bool> is_notified;
  LibraryField<bool> is_listed;
  LibraryField<Ref<>> next_listed;
};

const Fields& fields_of(Ref<> virtual_thread) {
  const Class& type = virtual_thread->type();
  static const Fields fields{
      .state = {library_field(type, "state", "I").offset},
      .continuation = {library_field(type, "cont", "Ljdk/internal/vm/Continuation;").offset},
      .carrier = {library_field(type, "carrierThread", "Ljava/lang/Thread;").offset},
      .timeout = {library_field(type, "timeout", "J").offset},
      .is_notified = {library_field(type, "notified", "Z").offset},
      .is_listed = {library_field(type, "onWaitingList", "Z").offset},
      .next_listed = {library_field(type, "next", "Ljava/lang/VirtualThread;").offset},
  };
  return fields;
}

template <typename T>
bool replace(Ref<> object, LibraryField<T> field, T expected, T value) {
  return std::atomic_ref(*object->address_at<T>(field.offset)).compare_exchange_strong(expected, value);
}

struct UnblockList final : RootSource {
  UnblockList() { register_root_source(*this); }
  void visit_roots(RootVisitor& visitor, bool /*young_only*/) override { visitor.visit(head); }

  std::mutex lock;
  Ref<> head;
  Signal is_filled;
};

UnblockList& unblock_list() {
  [[clang::no_destroy]] static UnblockList list;
  return list;
}

}  // namespace

bool is_virtual_thread(Ref<> java_thread) { return java_thread->type().name->view() == "java/lang/VirtualThread"; }

VirtualState virtual_state_of(Ref<> virtual_thread) {
  return fields_of(virtual_thread).state.get(virtual_thread, kVolatile);
}

ThreadStatus status_of_virtual_thread(Ref<> virtual_thread) {
  constexpr i32 kSuspendedBit = 1 << 8;  // While the library walks its frames.
  using enum VirtualState;
  const Ref<> carrier = fields_of(virtual_thread).carrier.get(virtual_thread, kVolatile);
  switch (VirtualState{std::to_underlying(virtual_state_of(virtual_thread)) & ~kSuspendedBit}) {
    case New: return ThreadStatus::New;
    case Running: return carrier ? status_of(carrier) : ThreadStatus::Runnable;
    case Parked:
    case Pinned: return ThreadStatus::Parked;
    case TimedParked:
    case TimedPinned: return ThreadStatus::TimedParked;
    case Blocking:
    case Blocked: return ThreadStatus::Blocked;
    case Wait: return ThreadStatus::Waiting;
    case TimedWait: return ThreadStatus::TimedWaiting;
    case Terminated: return ThreadStatus::Terminated;
    default: return ThreadStatus::Runnable;
  }
}

Ref<> continuation_of(Ref<> virtual_thread) { return fields_of(virtual_thread).continuation.get(virtual_thread); }

bool is_running_on(Ref<> virtual_thread, const Thread& stopped_carrier) {
  return stopped_carrier.java_thread == virtual_thread && virtual_thread_mount(stopped_carrier.execution) != nullptr;
}

Thread* carrier_of(Ref<> virtual_thread) {
  return thread_running(fields_of(virtual_thread).carrier.get(virtual_thread, kVolatile));
}

void switch_java_thread(Thread& thread, Ref<> java_thread) {
  // A fast lock names no owner, so it would pass to the other thread.
  if (thread.lock_stack.count > 0) inflate_fast_locks(thread);
  thread.java_thread = java_thread;
  thread.lock_owner_id = lib::Thread_tid.get(java_thread);
}

void announce_blocking(Ref<> virtual_thread) {
  fields_of(virtual_thread).state.set(virtual_thread, VirtualState::Blocking, kVolatile);
}

void announce_waiting(Ref<> virtual_thread, i64 timeout_millis) {
  const Fields& fields = fields_of(virtual_thread);
  fields.is_notified.set(virtual_thread, false);
  fields.timeout.set(virtual_thread, timeout_millis);
  fields.state.set(virtual_thread, timeout_millis > 0 ? VirtualState::TimedWaiting : VirtualState::Waiting, kVolatile);
}

// In any other state the thread is still unmounting, and will see the flag, or is already due to run.
void announce_notified(Ref<> virtual_thread) {
  const Fields& fields = fields_of(virtual_thread);
  fields.is_notified.set(virtual_thread, true, kVolatile);
  const VirtualState state = virtual_state_of(virtual_thread);
  if (state == VirtualState::Wait || state == VirtualState::TimedWait)
    replace(virtual_thread, fields.state, state, VirtualState::Blocked);
}

// The unblocker clears the flag before it gives the permit, so a thread that is still listed misses nothing.
void unblock(Ref<> virtual_thread) {
  const Fields& fields = fields_of(virtual_thread);
  if (!replace(virtual_thread, fields.is_listed, false, true)) return;
  UnblockList& list = unblock_list();
  {
    const std::lock_guard guard(list.lock);
    fields.next_listed.set(virtual_thread, std::exchange(list.head, virtual_thread));
  }
  list.is_filled.raise();
}

Ref<> take_threads_to_unblock(Thread& thread) {
  for (UnblockList& list = unblock_list();;) {
    if (const std::lock_guard guard(list.lock); list.head) return std::exchange(list.head, nullptr);
    const SafeRegion safe(thread);
    list.is_filled.wait();
  }
}

}  // namespace dewar
