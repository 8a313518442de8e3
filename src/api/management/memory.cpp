// The beans for memory pools and collectors. A bean is known by its name, which tools also go by.
#include <mutex>

#include "api/jvm/object_arrays.h"
#include "api/management/interface.h"
#include "api/management/memory_beans.h"
#include "base/flags.h"
#include "gc/root_set.h"
#include "gc/statistics.h"
#include "gc/workers.h"
#include "os/clock.h"
#include "runtime/call.h"
#include "runtime/classes/by_name.h"
#include "runtime/code/installed_code.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"
#include "runtime/unloading.h"

namespace dewar::management {
namespace {

using gc::Collector;

constexpr const char* kPoolNames[] = {"Dewar Eden Space", "Dewar Survivor Space", "Dewar Old Gen", "Metaspace",
                                      "CodeCache"};

// Likewise the collectors.
enum Manager : u8 { kYoungCollector, kFullCollector, kMetadataManager, kCodeManager };
constexpr Manager kManagers[] = {kYoungCollector, kFullCollector, kMetadataManager, kCodeManager};
constexpr const char* kManagerNames[] = {"Dewar Young Generation", "Dewar Old Generation", "Metaspace Manager",
                                         "CodeCacheManager"};
constexpr i64 kUndefined = -1;

[[clang::no_destroy]] std::mutex beans_lock;
[[clang::no_destroy]] RootSet beans;
Handle<> pool_beans[std::size(kPools)];
Handle<> manager_beans[std::size(kManagers)];

bool is_in_heap(Pool pool) { return pool < kMetadata; }

bool manages(Manager manager, Pool pool) {
  if (is_in_heap(pool)) return manager < kMetadataManager;
  return manager == (pool == kMetadata ? kMetadataManager : kCodeManager);
}

std::atomic<size_t>& earlier_peak_of(Pool pool) { return pool == kCode ? peak_code_bytes : peak_metadata_bytes; }

MemoryUsage non_heap_usage(Pool pool, size_t at_least = 0) {
  const size_t used = std::max(pool == kCode ? allocated_code_bytes() : metadata_bytes(), at_least);
  const size_t limit = pool == kCode ? flags::ReservedCodeCacheSize : flags::MaxMetaspaceSize;
  // The class that crosses the limit is still defined, and the library refuses a usage above its maximum.
  return {0, used, used, limit != 0 ? std::max(limit, used) : static_cast<size_t>(kUndefined)};
}

template <typename Key, size_t N>
Key key_of(jobject bean, const Handle<> (&all)[N]) {
  return static_cast<Key>(std::ranges::find(all, handle_of(bean).get(), &Handle<>::get) - all);
}

// Threads that race all get the first one's bean.
template <typename Make>
Result<Ref<>> bean_in(Handle<>& slot, Make make) {
  const auto publish = [&](Ref<> made) {
    const std::lock_guard guard(beans_lock);
    if (!slot && made) slot = Handle<>(beans.add(made));
    return slot.get();
  };
  if (const Ref<> existing = publish(nullptr)) return existing;
  return publish(TRY(make()));
}

Result<Ref<>> pool_bean(Thread& thread, Pool pool) {
  return bean_in(pool_beans[pool], [&]() -> Result<Ref<>> {
    const Class* type = TRY(library_class(thread, "sun/management/MemoryPoolImpl"));
    const Root name(thread, TRY(new_string(thread, kPoolNames[pool])));
    // A threshold starts as 0, or as undefined where it would mean nothing: the young pools are meant to fill up.
    const i64 usage_threshold = pool >= Pool{gc::kOld} ? 0 : kUndefined;
    const i64 collection_threshold = is_in_heap(pool) ? 0 : kUndefined;
    return construct(thread, library_method(*type, "<init>", "(Ljava/lang/String;ZJJ)V"),
                     {name, is_in_heap(pool), usage_threshold, collection_threshold});
  });
}

Result<Class*> class_of_manager(Thread& thread, Manager manager) {
  if (manager >= kMetadataManager) return library_class(thread, "sun/management/MemoryManagerImpl");
  // The richer class is in jdk.management, which an image may leave out.
  const Result<Class*> type = library_class(thread, "com/sun/management/internal/GarbageCollectorExtImpl");
  if (type.ok()) return type;
  take_exception(thread);
  return library_class(thread, "sun/management/GarbageCollectorImpl");
}

Result<Ref<>> manager_bean(Thread& thread, Manager manager) {
  return bean_in(manager_beans[manager], [&]() -> Result<Ref<>> {
    const Class* type = TRY(class_of_manager(thread, manager));
    const Root name(thread, TRY(new_string(thread, kManagerNames[manager])));
    return construct(thread, library_method(*type, "<init>", "(Ljava/lang/String;)V"), {name});
  });
}

template <typename Measure>
jobject usage_of_pool(JNIEnv* env, jobject bean, Measure measure) {
  return in_vm<jobject>(env, [&](Thread& thread) { return new_usage(thread, measure(pool_of(bean))); });
}

gc::CollectorStatistics statistics_of(jobject manager) { return gc::collector_statistics(collector_of(manager)); }

Result<void> fill_usages(Thread& thread, Handle<ObjectArray> array, const gc::PoolUsages& usages) {
  for (const Pool pool : kPools) {
    const Ref<> usage = TRY(new_usage(thread, is_in_heap(pool) ? usages[pool] : non_heap_usage(pool)));
    array->put(pool, usage);
  }
  return {};
}

}  // namespace

Pool pool_of(jobject bean) { return key_of<Pool>(bean, pool_beans); }

Collector collector_of(jobject bean) { return key_of<Collector>(bean, manager_beans); }

Handle<> bean_of(Collector collector) { return manager_beans[std::to_underlying(collector)]; }

const char* name_of(Collector collector) { return kManagerNames[std::to_underlying(collector)]; }

MemoryUsage current_usage(Pool pool) { return is_in_heap(pool) ? gc::pool_usages()[pool] : non_heap_usage(pool); }

// Here and below, only a full collection frees anything in the old generation.
MemoryUsage usage_after_collection(Pool pool) {
  const gc::CollectionRecord young = gc::collector_statistics(Collector::Young).last;
  const gc::CollectionRecord full = gc::collector_statistics(Collector::Full).last;
  return (pool != Pool{gc::kOld} && young.pause.end > full.pause.end ? young : full).after[pool];
}

u64 collections_of(Pool pool) {
  const u64 young = pool != Pool{gc::kOld} ? gc::collector_statistics(Collector::Young).count : 0;
  return young + gc::collector_statistics(Collector::Full).count;
}

Result<Ref<>> new_usage(Thread& thread, const MemoryUsage& usage) {
  const Class* type = TRY(library_class(thread, "java/lang/management/MemoryUsage"));
  const auto number = [](size_t bytes) { return static_cast<i64>(bytes); };
  return construct(thread, library_method(*type, "<init>", "(JJJJ)V"),
                   {number(usage.initial), number(usage.used), number(usage.committed), number(usage.maximum)});
}

jobjectArray memory_pools(JNIEnv* env, jobject manager) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    std::vector pools(std::begin(kPools), std::end(kPools));
    if (manager != nullptr)
      std::erase_if(pools, [&](Pool pool) { return !manages(key_of<Manager>(manager, manager_beans), pool); });
    Class* type = TRY(library_class(thread, "java/lang/management/MemoryPoolMXBean"));
    return array_of(thread, *type, pools, [&](Pool pool) { return pool_bean(thread, pool); });
  });
}

jobjectArray memory_managers(JNIEnv* env, jobject pool) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    std::vector managers(std::begin(kManagers), std::end(kManagers));
    if (pool != nullptr) std::erase_if(managers, [&](Manager manager) { return !manages(manager, pool_of(pool)); });
    Class* type = TRY(library_class(thread, "java/lang/management/MemoryManagerMXBean"));
    return array_of(thread, *type, managers, [&](Manager manager) { return manager_bean(thread, manager); });
  });
}

jobject memory_usage(JNIEnv* env, jboolean of_heap) {
  return in_vm<jobject>(env, [&](Thread& thread) {
    if (of_heap) return new_usage(thread, heap_usage());
    const size_t used = non_heap_usage(kMetadata).used + non_heap_usage(kCode).used;
    return new_usage(thread, {0, used, used, static_cast<size_t>(kUndefined)});
  });
}

jobject pool_usage(JNIEnv* env, jobject pool) { return usage_of_pool(env, pool, current_usage); }

jobject pool_peak_usage(JNIEnv* env, jobject bean) {
  return usage_of_pool(env, bean, [](Pool pool) {
    return is_in_heap(pool) ? gc::peak_usage(gc::Pool{pool}) : non_heap_usage(pool, earlier_peak_of(pool));
  });
}

jobject pool_usage_after_collection(JNIEnv* env, jobject pool) {
  if (!in_vm<bool>(env, [&](Thread& /*thread*/) { return is_in_heap(pool_of(pool)); })) return nullptr;
  return usage_of_pool(env, pool, usage_after_collection);
}

void reset_pool_peak(jobject bean) {
  const Pool pool = pool_of(bean);
  if (is_in_heap(pool)) return gc::reset_peak_usage(gc::Pool{pool});
  earlier_peak_of(pool) = 0;
}

jlong collection_count(jobject manager) { return static_cast<jlong>(statistics_of(manager).count); }

jlong collection_millis(jobject manager) { return statistics_of(manager).total_nanos / os::kNanosPerMilli; }

jint describe_collection_attributes(JNIEnv* /*env*/, jobject /*manager*/, CollectionAttribute* attributes,
                                    jint /*count*/) {
  attributes[0] = {"GcThreadCount", 'I', "Number of GC threads"};
  return kCollectionAttributeCount;
}

void report_last_collection(JNIEnv* env, jobject manager, CollectionReport* report) {
  in_vm(env, [&](Thread& thread) -> Result<void> {
    const gc::CollectorStatistics statistics = statistics_of(manager);
    report->number = 0;
    TRY(fill_usages(thread, handle_of<ObjectArray>(report->usage_before), statistics.last.before));
    TRY(fill_usages(thread, handle_of<ObjectArray>(report->usage_after), statistics.last.after));
    report->number = static_cast<jlong>(statistics.count);
    report->start_millis = statistics.last.pause.start / os::kNanosPerMilli;
    report->end_millis = statistics.last.pause.end / os::kNanosPerMilli;
    report->attributes[0].i = static_cast<jint>(gc::worker_count());
    return {};
  });
}

}  // namespace dewar::management
