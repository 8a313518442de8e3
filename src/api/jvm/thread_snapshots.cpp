// jdk.internal.vm.ThreadSnapshot: one thread of a thread dump, as it was at one instant.
#include "api/jni/handles.h"
#include "api/jvm/object_arrays.h"
#include "diagnostics/frame_locks.h"
#include "runtime/backtrace.h"
#include "runtime/classes/by_name.h"
#include "runtime/object_list.h"
#include "runtime/stack/mount.h"
#include "runtime/stack/stack_chunk.h"
#include "runtime/threads/continuations.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/unmounted_waiter.h"
#include "runtime/threads/virtual_threads.h"

namespace dewar {
namespace {

// The ordinals of ThreadSnapshot.BlockerLockType.
enum class BlockerType : i32 { ParkBlocker, WaitingToLock, WaitingOn };

template <typename T>
void set_field(Ref<> object, std::string_view name, std::string_view descriptor, T value) {
  object->set(library_field(object->type(), name, descriptor).offset, value);
}

class Snapshot {
 public:
  explicit Snapshot(Handle<> java_thread) : java_thread_(java_thread) {}

  // False if the thread is not alive.
  bool take(Thread& thread) {
    if (is_virtual_thread(java_thread_.get())) {
      // Nothing less keeps it from moving between its chunk and some carrier.
      at_safepoint(thread, [&] { record_virtual_thread(); });
    } else if (Thread* target = thread_running(java_thread_.get())) {
      handshake(thread, *target, [&] { record_platform_thread(*target); });
    }
    return status_ != ThreadStatus::New && status_ != ThreadStatus::Terminated;
  }

  Result<Ref<>> to_java(Thread& thread) const {
    const Class& type = *TRY(library_class(thread, "jdk/internal/vm/ThreadSnapshot"));
    const Root trace(thread, TRY(new_stack_trace(thread, frames_)));
    const Root locks(thread, TRY(locks_to_java(thread)));
    const Ref<> snapshot = TRY(new_instance(thread, type));
    set_field(snapshot, "name", "Ljava/lang/String;", lib::Thread_name.get(java_thread_.get()));
    set_field(snapshot, "threadStatus", "I", status_);
    set_field(snapshot, "carrierThread", "Ljava/lang/Thread;", carrier_.get());
    set_field(snapshot, "stackTrace", "[Ljava/lang/StackTraceElement;", trace.get());
    set_field(snapshot, "locks", "[Ljdk/internal/vm/ThreadSnapshot$ThreadLock;", locks.get());
    set_field(snapshot, "blockerTypeOrdinal", "I", blocker_type_);
    set_field(snapshot, "blockerObject", "Ljava/lang/Object;", blocker_.get());
    return snapshot;
  }

 private:
  struct Lock {
    Handle<> object;
    i32 depth;
  };

  void record_platform_thread(const Thread& target) {
    const bool is_carrying = virtual_thread_mount(target.execution) != nullptr;
    status_ = is_carrying ? ThreadStatus::Waiting : status_of(java_thread_.get());
    record(stack_of(target, StackPart::Carrier), is_carrying ? nullptr : target.awaited_monitor);
  }

  void record_virtual_thread() {
    status_ = status_of_virtual_thread(java_thread_.get());
    const Thread* carrier = carrier_of(java_thread_.get());
    if (carrier != nullptr && is_running_on(java_thread_.get(), *carrier)) {
      carrier_ = kept_.add(carrier->carrier_thread);
      record(stack_of(*carrier), carrier->awaited_monitor);
    } else if (ParkedFrames* parked = parked_frames_of(continuation_of(java_thread_.get()))) {
      record(parked->frames(), parked->waiter != nullptr ? &parked->waiter->monitor() : nullptr);
    }
  }

  void record(FrameRange frames, const Monitor* awaited) {
    frames_ = capture_backtrace(frames);
    const Ref<> blocker = awaited != nullptr ? awaited->object : lib::Thread_parkBlocker.get(java_thread_.get());
    blocker_ = kept_.add(blocker);
    if (awaited != nullptr)
      blocker_type_ = status_ == ThreadStatus::Blocked ? BlockerType::WaitingToLock : BlockerType::WaitingOn;
    for (const auto [object, depth] : locks_claimed_by(frames, frames_.size()))
      if (blocker_type_ != BlockerType::WaitingToLock || object != blocker)
        locks_.push_back({kept_.add(object), depth});
  }

  Result<Ref<ObjectArray>> locks_to_java(Thread& thread) const {
    Class& type = *TRY(library_class(thread, "jdk/internal/vm/ThreadSnapshot$ThreadLock"));
    return array_of(thread, type, locks_, [&](const Lock& lock) -> Result<Ref<>> {
      const Ref<> entry = TRY(new_instance(thread, type));
      set_field(entry, "depth", "I", lock.depth);
      set_field(entry, "obj", "Ljava/lang/Object;", lock.object.get());
      return entry;
    });
  }

  Handle<> java_thread_;
  ObjectList kept_;
  ThreadStatus status_ = ThreadStatus::Terminated;
  Handle<> carrier_;
  Backtrace frames_;
  std::vector<Lock> locks_;
  Handle<> blocker_;
  BlockerType blocker_type_ = BlockerType::ParkBlocker;
};

}  // namespace

JVM_EXPORT jobject JVM_CreateThreadSnapshot(JNIEnv* env, jobject java_thread) {
  return in_vm<jobject>(env, [&](Thread& thread) {
    Snapshot snapshot(handle_of(java_thread));
    return snapshot.take(thread) ? snapshot.to_java(thread) : nullptr;
  });
}

}  // namespace dewar
