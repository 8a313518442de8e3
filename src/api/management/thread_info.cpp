// ThreadInfo and deadlocks. The facts are gathered at one safepoint, and made into objects afterwards.
#include <set>

#include "api/jvm/object_arrays.h"
#include "api/management/interface.h"
#include "api/management/thread_lookup.h"
#include "diagnostics/frame_locks.h"
#include "gc/heap_walk.h"
#include "runtime/backtrace.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/loading.h"
#include "runtime/object_list.h"
#include "runtime/stack/java_frames.h"
#include "runtime/threads/inflated_monitor.h"
#include "runtime/threads/monitors.h"
#include "runtime/threads/status.h"

namespace dewar::management {
namespace {

constexpr i32 kInNativeFlag = 0x400000;

// The locks of java.util.concurrent that record their owner.
struct Synchronizers {
  static Result<Synchronizers> load(Thread& thread) {
    const Class* type = TRY(library_class(thread, "java/util/concurrent/locks/AbstractOwnableSynchronizer"));
    return Synchronizers{type, library_field(*type, "exclusiveOwnerThread", "Ljava/lang/Thread;").offset};
  }

  // Null if the object is not one of them.
  Ref<> owner_of(Ref<> object) const {
    return object && object->type().is_subtype_of(*type) ? object->get<Ref<>>(owner_offset) : nullptr;
  }

  const Class* type;
  u32 owner_offset;
};

// Who waits for what, and who has it, at a safepoint.
class LockGraph {
 public:
  explicit LockGraph(Synchronizers synchronizers) : synchronizers_(synchronizers) {
    for_each_thread([&](Thread& thread) {
      for_each_locked_object(thread, [&](Ref<> object) { monitor_owners_[object.bits()] = thread.carrier_thread; });
    });
  }

  static Ref<> awaited_by(const Thread& thread) {
    if (thread.awaited_monitor != nullptr) return thread.awaited_monitor->object;
    const ThreadStatus status = status_of(thread.carrier_thread);
    const bool is_parked = status == ThreadStatus::Parked || status == ThreadStatus::TimedParked;
    return is_parked ? lib::Thread_parkBlocker.get(thread.carrier_thread) : nullptr;
  }

  // Null if nobody has what the thread waits for, or if the thread has just got it.
  Ref<> holder_for(const Thread& thread) const {
    if (thread.awaited_monitor == nullptr) return synchronizers_.owner_of(awaited_by(thread));
    const auto owner = monitor_owners_.find(awaited_by(thread).bits());
    return owner != monitor_owners_.end() && owner->second != thread.carrier_thread ? owner->second : nullptr;
  }

 private:
  Synchronizers synchronizers_;
  std::map<ReferenceBits, Ref<>> monitor_owners_;
};

struct Request {
  Handle<LongArray> ids;
  i32 max_depth;
  bool with_monitors;
  bool with_synchronizers;
};

struct Snapshot {
  Handle<> java_thread;  // Null if no thread has the id.
  Handle<> awaited;
  Handle<> holder;
  i32 state;
  Delays blocked;
  Delays waited;
  Backtrace frames;
  std::vector<Handle<>> monitors;
  std::vector<i32> monitor_depths;
  std::vector<Handle<>> synchronizers;
};

bool is_in_native_method(Thread& thread) {
  bool is_native = false;
  walk_java_frames(thread, [&](const JavaFrame& frame) {
    is_native = frame.method().access.is_native();
    return false;
  });
  return is_native && thread.is_safe() && status_of(thread.carrier_thread) == ThreadStatus::Runnable;
}

Snapshot snapshot_of(Thread& target, const Request& request, const LockGraph& graph, ObjectList& kept) {
  Snapshot snapshot{
      .java_thread = kept.add(target.carrier_thread),
      .awaited = kept.add(LockGraph::awaited_by(target)),
      .holder = kept.add(graph.holder_for(target)),
      .state = std::to_underlying(status_of(target.carrier_thread)) | (is_in_native_method(target) ? kInNativeFlag : 0),
      .blocked = target.blocked,
      .waited = target.waited,
  };
  // A carrier waits for its virtual thread, as if that were a lock which owned itself.
  if (target.java_thread != target.carrier_thread) {
    snapshot.awaited = snapshot.holder = kept.add(target.java_thread);
    snapshot.state = std::to_underlying(ThreadStatus::Waiting);
  }
  if (request.max_depth != 0) snapshot.frames = capture_backtrace(stack_of(target, StackPart::Carrier));
  if (request.max_depth > 0 && std::ssize(snapshot.frames) > request.max_depth)
    snapshot.frames.resize(request.max_depth);
  if (!request.with_monitors) return snapshot;
  for (const auto [object, depth] : locks_by_frame(target, StackPart::Carrier, snapshot.frames.size())) {
    snapshot.monitors.push_back(kept.add(object));
    snapshot.monitor_depths.push_back(depth);
  }
  return snapshot;
}

// Only the lock knows its owner, so this has to search the heap.
void add_synchronizers(std::vector<Snapshot>& snapshots, Synchronizers synchronizers, ObjectList& kept) {
  std::multimap<ReferenceBits, Ref<>> by_owner;
  gc::walk_references([&](Ref<> holder, Ref<>& slot) {
    if (synchronizers.owner_of(holder) && &slot == holder->address_at<Ref<>>(synchronizers.owner_offset))
      by_owner.emplace(slot.bits(), holder);
  });
  for (Snapshot& snapshot : snapshots) {
    for (auto [owned, end] = by_owner.equal_range(snapshot.java_thread.get().bits()); owned != end; ++owned)
      snapshot.synchronizers.push_back(kept.add(owned->second));
  }
}

std::vector<Snapshot> take_snapshots(const Request& request, Synchronizers synchronizers, ObjectList& kept) {
  const std::map<i64, Thread*> threads = threads_by_id();
  const LockGraph graph(synchronizers);
  std::vector<Snapshot> snapshots;
  if (request.ids) {
    for (const i64 id : request.ids->elements())
      snapshots.push_back(threads.contains(id) ? snapshot_of(*threads.at(id), request, graph, kept) : Snapshot{});
  } else {
    for (const auto [id, target] : threads) snapshots.push_back(snapshot_of(*target, request, graph, kept));
  }
  if (request.with_synchronizers) add_synchronizers(snapshots, synchronizers, kept);
  return snapshots;
}

Result<Ref<>> new_thread_info(Thread& thread, const Class& type, const Snapshot& snapshot) {
  if (!snapshot.java_thread) return Ref<>();
  const auto object_array = [&](const std::vector<Handle<>>& objects) {
    return array_of(thread, *lib::Object, objects, [](Handle<> object) { return Result<Ref<>>(object.get()); });
  };
  const auto count = [](Delays delays) { return static_cast<i64>(delays.count); };
  const auto millis = [](Delays delays) { return are_delays_timed ? delays.nanos / os::kNanosPerMilli : -1; };

  const Root trace(thread, TRY(new_stack_trace(thread, snapshot.frames)));
  const Root monitors(thread, TRY(object_array(snapshot.monitors)));
  const Root synchronizers(thread, TRY(object_array(snapshot.synchronizers)));
  const Root depths(thread,
                    TRY(new_array(thread, primitive_array_class(BasicType::Int), monitors->length)).as<IntArray>());
  std::ranges::copy(snapshot.monitor_depths, depths->elements().begin());
  Method& constructor = library_method(type, "<init>",
                                       "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                                       "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V");
  return construct(thread, constructor,
                   {snapshot.java_thread, snapshot.state, snapshot.awaited, snapshot.holder, count(snapshot.blocked),
                    millis(snapshot.blocked), count(snapshot.waited), millis(snapshot.waited), trace, monitors, depths,
                    synchronizers});
}

Result<Ref<ObjectArray>> new_thread_infos(Thread& thread, const Request& request) {
  Class* type = TRY(library_class(thread, "java/lang/management/ThreadInfo"));
  const Synchronizers synchronizers = TRY(Synchronizers::load(thread));
  ObjectList kept;
  std::vector<Snapshot> snapshots;
  at_safepoint(thread, [&] { snapshots = take_snapshots(request, synchronizers, kept); });
  return array_of(thread, *type, snapshots,
                  [&](const Snapshot& snapshot) { return new_thread_info(thread, *type, snapshot); });
}

// A thread waits for one lock at most, so following the holders from any thread ends either nowhere or in a cycle.
void add_deadlocked_threads(const LockGraph& graph, bool monitors_only, ObjectList& deadlocked) {
  const auto blocker_of = [&](const Thread& thread) -> Thread* {
    const bool is_entering = status_of(thread.carrier_thread) == ThreadStatus::Blocked;
    const bool counts = thread.awaited_monitor != nullptr ? is_entering : !monitors_only;
    return counts ? thread_running(graph.holder_for(thread)) : nullptr;
  };
  std::set<const Thread*> visited;
  for_each_thread([&](const Thread& start) {
    std::vector<const Thread*> path;
    const Thread* next = &start;
    for (; next != nullptr && visited.insert(next).second; next = blocker_of(*next)) path.push_back(next);
    for (auto member = std::ranges::find(path, next); member != path.end(); ++member)
      deadlocked.add((*member)->carrier_thread);
  });
}

}  // namespace

jint fill_thread_infos(JNIEnv* env, jlongArray ids, jint max_depth, jobjectArray infos) {
  return in_vm<jint>(env, [&](Thread& thread) -> Result<jint> {
    const Ref<ObjectArray> made = TRY(new_thread_infos(thread, {handle_of<LongArray>(ids), max_depth}));
    TRY(copy_array(thread, made, 0, handle_of(infos).get(), 0, made->length));
    return JNI_OK;
  });
}

jobjectArray dump_threads(JNIEnv* env, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers,
                          jint max_depth) {
  const Request request{handle_of<LongArray>(ids), max_depth, with_monitors != 0, with_synchronizers != 0};
  return in_vm<jobjectArray>(env, [&](Thread& thread) { return new_thread_infos(thread, request); });
}

jobjectArray find_deadlocks(JNIEnv* env, jboolean monitors_only) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    const Synchronizers synchronizers = TRY(Synchronizers::load(thread));
    ObjectList deadlocked;
    at_safepoint(thread, [&] { add_deadlocked_threads(LockGraph(synchronizers), monitors_only, deadlocked); });
    const Ref<ObjectArray> threads = TRY(deadlocked.to_array(thread, *lib::Thread));
    return threads->length > 0 ? threads : nullptr;
  });
}

}  // namespace dewar::management
