// What the collector reports about itself. Everything here takes a leaf lock, on a thread in any state.
#pragma once

#include <array>

#include "gc/heap.h"
#include "gc/sizing.h"

namespace dewar::gc {

enum Pool : u8 { kEden, kSurvivors, kOld, kPoolCount };
enum class Collector : u8 { Young, Full };

using PoolUsages = std::array<MemoryUsage, kPoolCount>;

PoolUsages pool_usages();
MemoryUsage total_of(const PoolUsages& usages);

// The most that the pool has used and committed since the last reset.
MemoryUsage peak_usage(Pool pool);
void reset_peak_usage(Pool pool);

// The clock of Pause, and when it read zero, in milliseconds since the epoch.
i64 heap_age_nanos();
i64 heap_birth_millis();

struct CollectionRecord {
  const char* cause;
  Pause pause;
  PoolUsages before;
  PoolUsages after;
};

struct CollectorStatistics {
  u64 count;
  i64 total_nanos;
  CollectionRecord last;
};

CollectorStatistics collector_statistics(Collector collector);

// For the collector's own use.
void start_heap_clock();
void record_collection(Collector collector, const CollectionRecord& record);

}  // namespace dewar::gc
