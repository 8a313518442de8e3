// The thread that tells listeners of collections, and of pools that cross their thresholds.
#include <mutex>

#include "api/management/interface.h"
#include "api/management/memory_beans.h"
#include "gc/root_set.h"
#include "os/thread.h"
#include "runtime/call.h"
#include "runtime/classes/by_name.h"
#include "runtime/collection.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"
#include "runtime/threads/lifecycle.h"

namespace dewar::management {
namespace {

constexpr const char* kCollectorActions[] = {"end of minor GC", "end of major GC"};
// Pools also grow between collections, and looking now and then keeps that off the paths that allocate.
constexpr i64 kUsagePollMillis = 50;

struct Watch {
  Handle<> sensor;             // A sun.management.Sensor, which the library gives before any threshold.
  std::atomic<u64> threshold;  // 0 for none.
  bool is_on;
};

[[clang::no_destroy]] std::mutex sensors_lock;
[[clang::no_destroy]] RootSet sensors;
Watch usage_watches[std::size(kPools)];
Watch collection_watches[gc::kPoolCount];
// How many collections of each pool, and by each collector, are no longer news.
std::atomic<u64> pool_counts[gc::kPoolCount];
std::atomic<u64> collector_counts[std::size(kCollectors)];
std::atomic<bool> is_notifying[std::size(kCollectors)];

// `events` is what a usage at or above the threshold adds to the sensor's count.
Result<void> update_sensor(Thread& thread, Watch& watch, const MemoryUsage& usage, u64 events) {
  const u64 threshold = watch.threshold;
  const bool is_exceeded = threshold != 0 && usage.used >= threshold;
  const bool was_on = std::exchange(watch.is_on, is_exceeded);
  if (is_exceeded ? events == 0 : !was_on) return {};
  const Class& type = *TRY(library_class(thread, "sun/management/Sensor"));
  if (is_exceeded) {
    const Ref<> described = TRY(new_usage(thread, usage));
    TRY(call(thread, library_method(type, "trigger", "(ILjava/lang/management/MemoryUsage;)V"),
             {watch.sensor.get(), static_cast<i32>(events), described}));
  } else {
    TRY(call(thread, library_method(type, "clear", "()V"), {watch.sensor.get()}));
  }
  return {};
}

// A usage threshold counts crossings, whereas a collection threshold counts every collection that ends above it.
Result<void> check_thresholds(Thread& thread, Pool pool) {
  Watch& usage = usage_watches[pool];
  TRY(update_sensor(thread, usage, current_usage(pool), usage.is_on ? 0 : 1));
  if (pool >= kMetadata) return {};
  const u64 count = collections_of(pool);
  const u64 seen = pool_counts[pool].exchange(count);
  if (count <= seen) return {};
  return update_sensor(thread, collection_watches[pool], usage_after_collection(pool), count - seen);
}

// Listeners hear of a collector's latest collection, so a slow one misses some rather than holding up a queue.
Result<void> check_collector(Thread& thread, gc::Collector collector) {
  const u8 index = std::to_underlying(collector);
  const gc::CollectorStatistics statistics = gc::collector_statistics(collector);
  if (!is_notifying[index] || collector_counts[index].exchange(statistics.count) >= statistics.count) return {};
  const Handle<> bean = bean_of(collector);
  Method& last_info = library_method(bean->type(), "getLastGcInfo", "()Lcom/sun/management/GcInfo;");
  Method& notify =
      library_method(bean->type(), "createGCNotification",
                     "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V");
  const Root info(thread, TRY(call(thread, last_info, {bean.get()})).ref());
  const Root name(thread, TRY(new_string(thread, name_of(collector))));
  const Root action(thread, TRY(new_string(thread, kCollectorActions[index])));
  const Ref<> cause = TRY(new_string(thread, statistics.last.cause));
  TRY(call(thread, notify, {bean.get(), os::wall_clock_millis(), name.get(), action.get(), cause, info.get()}));
  return {};
}

void send_notifications() {
  Thread& thread = attach_current_thread();
  bool is_bound = false;
  {
    const Root group(thread, system_thread_group());
    is_bound = bind_attached_thread(thread, "Notification Thread", group, true).ok();
  }
  if (!is_bound) return detach_current_thread(thread);
  while (true) {
    // A listener that throws must not silence the others.
    for (const Pool pool : kPools)
      if (!check_thresholds(thread, pool).ok()) take_exception(thread);
    for (const gc::Collector collector : kCollectors)
      if (!check_collector(thread, collector).ok()) take_exception(thread);
    const bool polls = std::ranges::any_of(usage_watches, [](const Watch& watch) { return watch.threshold != 0; });
    wait_for_collection(thread, polls ? os::Deadline::after_millis(kUsagePollMillis) : os::Deadline{});
  }
}

Result<void> alert_sender(Thread& thread) {
  static const bool is_running = os::start_thread(kMiB, send_notifications);
  if (!is_running) return raise(thread, exception::OutOfMemory, "unable to create the notification thread");
  end_wait_for_collection();
  return {};
}

Watch& watch_of(Pool pool, Threshold kind) {
  return kind < Threshold::CollectionHigh ? usage_watches[pool] : collection_watches[pool];
}

}  // namespace

void set_pool_sensor(JNIEnv* env, jobject pool, Threshold kind, jobject sensor) {
  in_vm(env, [&](Thread& /*thread*/) {
    const std::lock_guard guard(sensors_lock);
    watch_of(pool_of(pool), kind).sensor = Handle<>(sensors.add(handle_of(sensor).get()));
  });
}

// The library always gives the low threshold the value of the high one.
jlong set_pool_threshold(JNIEnv* env, jobject bean, Threshold kind, jlong bytes) {
  return in_vm<jlong>(env, [&](Thread& thread) -> Result<jlong> {
    const Pool pool = pool_of(bean);
    if (kind >= Threshold::CollectionHigh) pool_counts[pool] = collections_of(pool);
    const u64 previous = watch_of(pool, kind).threshold.exchange(bytes);
    TRY(alert_sender(thread));
    return static_cast<jlong>(previous);
  });
}

void enable_collection_notifications(JNIEnv* env, jobject manager, jboolean enabled) {
  in_vm(env, [&](Thread& thread) {
    const gc::Collector collector = collector_of(manager);
    collector_counts[std::to_underlying(collector)] = gc::collector_statistics(collector).count;
    is_notifying[std::to_underlying(collector)] = enabled;
    return alert_sender(thread);
  });
}

}  // namespace dewar::management
