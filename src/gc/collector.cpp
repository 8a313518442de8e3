#include "gc/collector.h"

#include <cstdio>

#include "base/flags.h"
#include "base/log.h"
#include "gc/compact.h"
#include "gc/scavenge.h"
#include "gc/space.h"
#include "gc/statistics.h"
#include "gc/verify.h"
#include "os/clock.h"

namespace dewar::gc {
namespace {

size_t occupied_bytes() { return space.pool.used_count() * kBlockSize; }

SoftReferencePolicy soft_policy_of(Collection collection) {
  if (collection == Collection::LastResort) return SoftReferencePolicy::clearing_all();
  const size_t kept = std::min(space.old_bytes + space.survivor_bytes, space.sizing.maximum());
  return SoftReferencePolicy::for_free_bytes(space.sizing.maximum() - kept);
}

void reclaim(Collection collection) {
  if (collection == Collection::Young) return scavenge(soft_policy_of(collection));
  Liveness liveness(space.pool.high_water());
  mark(liveness, soft_policy_of(collection));
  compact(liveness, collection == Collection::LastResort || flags::StressGC > 0);
}

void resize(Collection collection, Pause pause) {
  Sizing& sizing = space.sizing;
  const size_t occupied = occupied_bytes();
  if (collection == Collection::Young) {
    sizing.after_young_collection(pause, occupied);
  } else {
    sizing.after_full_collection(pause, occupied);
  }
  space.pool.trim(blocks_for(std::max(sizing.capacity(), occupied + sizing.eden()) - occupied));
}

void print(const CollectionRecord& record, bool is_young) {
  const auto mebibytes = [](size_t bytes) { return static_cast<double>(bytes) / kMiB; };
  const u64 number = collector_statistics(Collector::Young).count + collector_statistics(Collector::Full).count - 1;
  log_line(LogTopic::Gc, "GC(%llu) Pause %s (%s) %.0fM->%.0fM(%.0fM) %.3fms", static_cast<unsigned long long>(number),
           is_young ? "Young" : "Full", record.cause, mebibytes(total_of(record.before).used),
           mebibytes(total_of(record.after).used), mebibytes(total_of(record.after).committed),
           static_cast<double>(record.pause.end - record.pause.start) / os::kNanosPerMilli);
}

}  // namespace

Collection due_collection() {
  if (space.sizing.is_thrashing()) return Collection::LastResort;
  const size_t survived = (space.old_blocks + space.survivor_blocks) * kBlockSize;
  return survived > space.sizing.old_limit() ? Collection::Full : Collection::Young;
}

void collect(Collection collection, const char* cause) {
  if (collection == Collection::Young && !has_room_to_scavenge()) collection = Collection::Full;
  if (flags::VerifyHeap) verify_heap("before a collection");
  CollectionRecord record{.cause = cause, .pause = {.start = heap_age_nanos()}, .before = pool_usages()};
  reclaim(collection);
  record.pause.end = heap_age_nanos();
  set_soft_reference_clock(record.pause.end / os::kNanosPerMilli);
  {
    const std::lock_guard guard(space.lock);
    space.take_census();
    resize(collection, record.pause);
  }
  record.after = pool_usages();
  record_collection(collection == Collection::Young ? Collector::Young : Collector::Full, record);
  if (flags::PrintGC) print(record, collection == Collection::Young);
  if (flags::VerifyHeap) verify_heap("after a collection");
}

bool take_thrashing_verdict() {
  const bool is_thrashing = space.sizing.is_thrashing();
  if (is_thrashing) space.sizing.forgive_thrashing();
  return is_thrashing;
}

}  // namespace dewar::gc
