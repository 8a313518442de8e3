#include "gc/heap.h"

#include <algorithm>

#include "base/address.h"
#include "base/flags.h"
#include "base/text.h"
#include "gc/object_starts.h"
#include "gc/space.h"
#include "gc/statistics.h"
#include "os/memory.h"
#include "os/resources.h"

namespace dewar {
namespace {

using gc::kBlockSize;
using gc::space;

constexpr size_t kSmallestHeap = 2 * kMiB;
constexpr size_t kLargestDefaultHeap = 30 * kGiB;
constexpr size_t kHugePageSize = 2 * kMiB;
// Huge pages pay only in a large heap. A virtual machine hands its free ones back to the host, and touching one of
// those took several times as long as touching as many small pages.
constexpr size_t kSmallPagePrefix = 128 * kMiB;

// As in HotSpot, a machine that is very small gives up to half of its memory.
size_t default_maximum() {
  const u64 memory = flags::MaxRAM != 0 ? flags::MaxRAM : os::memory_limit();
  const auto share = static_cast<u64>(static_cast<double>(memory) * flags::MaxRAMPercentage / 100);
  const u64 floor = std::min<u64>(memory / 2, 128 * kMiB);
  return std::max<u64>(std::clamp<u64>(share, floor, kLargestDefaultHeap), flags::InitialHeapSize);
}

// Leaves the sizes in force in the flags.
std::string settle_sizes() {
  if (flags::MaxHeapSize == 0) flags::MaxHeapSize = default_maximum();
  if (flags::MaxHeapSize < kSmallestHeap) return "Too small maximum heap";
  if (flags::MaxHeapSize > kMaxHeapSpan)
    return format("The heap size of %zu MiB is above Dewar's limit of %zu GiB", size_t{flags::MaxHeapSize / kMiB},
                  kMaxHeapSpan / kGiB);
  if (flags::InitialHeapSize > flags::MaxHeapSize)
    return "Initial heap size set to a larger value than the maximum heap size";
  flags::MaxHeapSize = align_up(flags::MaxHeapSize, kBlockSize);
  flags::InitialHeapSize = align_up(flags::InitialHeapSize, kBlockSize);
  return "";
}

bool reserve_addresses() {
  const size_t span = std::min<size_t>(4 * flags::MaxHeapSize + 256 * kMiB, kMaxHeapSpan);
  const size_t starts_size = span / gc::kCardSize * sizeof(*gc::object_starts);
  const size_t below_base = -kCardTableOffset;
  u8* const start = os::map_memory(kHugePageSize + below_base + span + starts_size, os::Protection::ReadWrite);
  if (start == nullptr) return false;

  heap_base = start + (align_up(bits_of_pointer(start), kHugePageSize) - bits_of_pointer(start)) + below_base;
  gc::object_starts = reinterpret_cast<u16*>(heap_base + span);
  os::protect_memory(heap_base, kNullGuardSize, os::Protection::None);
  os::prefer_huge_pages(heap_base + kSmallPagePrefix, span - kSmallPagePrefix);
  // The last block is left out, so that the end of any object is a reference too.
  space.pool.set_end(span / kBlockSize - 1);
  return true;
}

}  // namespace

std::string create_heap() {
  gc::start_heap_clock();
  if (std::string error = settle_sizes(); !error.empty()) return error;
  if (!reserve_addresses())
    return format("Could not reserve enough space for %zuKB object heap", size_t{flags::MaxHeapSize / kKiB});
  space.sizing = gc::Sizing(flags::InitialHeapSize, flags::MaxHeapSize, flags::NewSize);
  return "";
}

MemoryUsage heap_usage() { return gc::total_of(gc::pool_usages()); }

void pin_object(Ref<> object) {
  const std::lock_guard guard(space.lock);
  space.pinned.push_back(object);
}

void unpin_object(Ref<> object) {
  const std::lock_guard guard(space.lock);
  const auto pin = std::ranges::find(space.pinned, object);
  if (pin == space.pinned.end()) return;
  *pin = space.pinned.back();
  space.pinned.pop_back();
}

}  // namespace dewar
