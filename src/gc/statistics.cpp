#include "gc/statistics.h"

#include <algorithm>

#include "gc/space.h"
#include "os/clock.h"

namespace dewar::gc {
namespace {

i64 birth_nanos = 0;
i64 birth_millis = 0;
// Guarded by the space's lock.
PoolUsages peaks;
CollectorStatistics collectors[2];

}  // namespace

PoolUsages pool_usages() {
  const std::lock_guard guard(space.lock);
  const Sizing& sizing = space.sizing;
  // The generations have no limits of their own: each may use what the others leave.
  const size_t room = sizing.maximum();
  const size_t old = std::min(space.old_bytes, room);
  const size_t survivors = std::min(space.survivor_bytes, room - old);
  const size_t eden = std::min(space.eden_bytes(), room - old - survivors);
  const size_t eden_capacity = std::clamp(sizing.eden(), eden, room - old - survivors);
  const size_t capacity = std::max(sizing.capacity(), old + survivors + eden_capacity);

  const PoolUsages usages{{{0, eden, eden_capacity, room},
                           {0, survivors, survivors, room},
                           {sizing.initial(), old, capacity - eden_capacity - survivors, room}}};
  for (size_t pool = 0; pool < kPoolCount; pool++) {
    peaks[pool] = {usages[pool].initial, std::max(peaks[pool].used, usages[pool].used),
                   std::max(peaks[pool].committed, usages[pool].committed), room};
  }
  return usages;
}

MemoryUsage total_of(const PoolUsages& usages) {
  MemoryUsage total{.maximum = usages[kOld].maximum};
  for (const MemoryUsage& usage : usages) {
    total.initial += usage.initial;
    total.used += usage.used;
    total.committed += usage.committed;
  }
  return total;
}

MemoryUsage peak_usage(Pool pool) {
  pool_usages();
  const std::lock_guard guard(space.lock);
  return peaks[pool];
}

void reset_peak_usage(Pool pool) {
  const std::lock_guard guard(space.lock);
  peaks[pool] = {};
}

i64 heap_age_nanos() { return os::monotonic_nanos() - birth_nanos; }

i64 heap_birth_millis() { return birth_millis; }

CollectorStatistics collector_statistics(Collector collector) {
  const std::lock_guard guard(space.lock);
  return collectors[static_cast<size_t>(collector)];
}

void start_heap_clock() {
  birth_nanos = os::monotonic_nanos();
  birth_millis = os::wall_clock_millis();
}

void record_collection(Collector collector, const CollectionRecord& record) {
  const std::lock_guard guard(space.lock);
  CollectorStatistics& statistics = collectors[static_cast<size_t>(collector)];
  statistics.count++;
  statistics.total_nanos += record.pause.end - record.pause.start;
  statistics.last = record;
}

}  // namespace dewar::gc
