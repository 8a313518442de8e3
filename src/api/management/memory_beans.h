// What memory.cpp, which makes the beans for pools and collectors, shares with notifications.cpp.
#pragma once

#include "api/jni/handles.h"
#include "gc/statistics.h"

namespace dewar::management {

// The heap's pools come first, numbered as the collector has them.
enum Pool : u8 { kMetadata = gc::kPoolCount, kCode };
constexpr Pool kPools[] = {Pool{gc::kEden}, Pool{gc::kSurvivors}, Pool{gc::kOld}, kMetadata, kCode};
constexpr gc::Collector kCollectors[] = {gc::Collector::Young, gc::Collector::Full};

Pool pool_of(jobject bean);
gc::Collector collector_of(jobject bean);
// Once the library has asked for it.
Handle<> bean_of(gc::Collector collector);
const char* name_of(gc::Collector collector);

MemoryUsage current_usage(Pool pool);
// The rest of these are for the pools of the heap.
MemoryUsage usage_after_collection(Pool pool);
u64 collections_of(Pool pool);

Result<Ref<>> new_usage(Thread& thread, const MemoryUsage& usage);

}  // namespace dewar::management
