// Java's object locks. An uncontended lock is two bits in the header and an entry on the owner's lock stack.
// Generated code has the same fast paths, and calls these functions for everything else:
//
//   enter: the lock stack has room, and either its top is the object or a CAS makes kUnlocked into kFastLocked; push.
//   exit:  the top is the object, and either so is the entry below or a CAS makes kFastLocked into kUnlocked; pop.
#pragma once

#include <functional>

#include "runtime/root.h"

namespace dewar {

// What a virtual thread does when it has to wait. Only a caller that Java called directly, and that has nothing left
// to do, may let it unmount: the call then never returns, and its frame later goes on as if it had (continuations.h).
enum class Blocking : u8 { KeepsCarrier, MayUnmount };

// `object` is not null. Entering may block, and so let objects move.
void monitor_enter(Thread& thread, Ref<> object, Blocking blocking = Blocking::KeepsCarrier);
// False if the thread is not the owner. It never lets objects move.
[[nodiscard]] bool monitor_exit(Thread& thread, Ref<> object);
bool holds_lock(Thread& thread, Ref<> object);

// Object.wait0, notify and notifyAll, with their exceptions. To unmount, the first needs an interpreted frame.
Result<void> monitor_wait(Thread& thread, Handle<> object, i64 timeout_millis,
                          Blocking blocking = Blocking::KeepsCarrier);
Result<void> monitor_notify(Thread& thread, Ref<> object, bool all);

// Empties the lock stack, into monitors that name their owner.
void inflate_fast_locks(Thread& thread);

// For a thread that is ending, and may still hold what it entered through JNI.
void release_all_monitors(Thread& thread);

// Calls `action` once for each object that `owner` has locked. `owner` is the current thread or a stopped one.
void for_each_locked_object(Thread& owner, const std::function<void(Ref<>)>& action);
// Only the inflated ones, which are all that a carrier has while a virtual thread is mounted on it.
void for_each_monitor_owned_by(i64 thread_id, const std::function<void(Ref<>)>& action);

class ObjectLock : Pinned {
 public:
  ObjectLock(Thread& thread, Handle<> object) : thread_(thread), object_(object) {
    monitor_enter(thread, object.get());
  }
  ~ObjectLock() { static_cast<void>(monitor_exit(thread_, object_.get())); }

 private:
  Thread& thread_;
  Handle<> object_;
};

}  // namespace dewar
