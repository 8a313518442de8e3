#include "gc/allocator.h"

#include <cstring>
#include <span>

#include "base/flags.h"
#include "gc/object_starts.h"
#include "gc/space.h"
#include "gc/stress.h"

namespace dewar::gc {
namespace {

// A buffer is zeroed just before it is used, so the largest one still fits the first-level cache.
constexpr size_t kSmallestBuffer = kKiB;
constexpr size_t kLargestBuffer = 16 * kKiB;

// The caller holds the lock.
bool may_take_blocks(size_t count, Urgency urgency) {
  if ((space.pool.used_count() + count) * kBlockSize > space.sizing.maximum()) return false;
  return urgency == Urgency::UpToMaximum || (space.eden_blocks + count) * kBlockSize <= space.sizing.eden();
}

// The caller holds the lock.
BlockIndex take_eden_blocks(BlockKind kind, size_t count, Urgency urgency) {
  const BlockIndex block = may_take_blocks(count, urgency) ? space.pool.acquire(kind, count) : kNoBlock;
  if (block != kNoBlock) space.eden_blocks += count;
  return block;
}

// At least `least` bytes of eden, and `most` if the current block has them. Empty on failure.
std::span<u8> carve(size_t least, size_t most, Urgency urgency) {
  for (size_t cursor = space.eden_cursor.load();;) {
    const size_t size = std::min(most, align_up(cursor, kBlockSize) - cursor);
    if (size >= least) {
      if (space.eden_cursor.compare_exchange_weak(cursor, cursor + size)) return {heap_base + cursor, size};
      continue;
    }
    const std::lock_guard guard(space.lock);
    if (const size_t seen = std::exchange(cursor, space.eden_cursor.load()); seen != cursor) continue;
    const BlockIndex block = take_eden_blocks(BlockKind::Young, 1, urgency);
    if (block == kNoBlock) return {};
    make_resident(block);
    blocks[block].used = kBlockSize;
    space.eden_cursor = block * kBlockSize + most;
    return {start_of(block), most};
  }
}

// Pages that are new from the system are zero already, and are left untouched.
Ref<> allocate_large(size_t size, Urgency urgency) {
  std::unique_lock guard(space.lock);
  const BlockIndex first = take_eden_blocks(BlockKind::LargeYoung, blocks_for(size), urgency);
  guard.unlock();
  if (first == kNoBlock) return nullptr;
  blocks[first].used = std::min(size, kBlockSize);
  for (size_t offset = 0; offset < size; offset += kBlockSize) {
    if (blocks[first + offset / kBlockSize].is_resident)
      std::memset(start_of(first) + offset, 0, std::min(size - offset, kBlockSize));
  }
  return object_at(start_of(first));
}

// A thread that allocates little leaves little unused.
size_t next_buffer_size(const AllocationHistory& history) {
  if (flags::StressGC > 0) return stress_buffer_size();
  const size_t recent = history.total_bytes - history.total_at_last_collection;
  return align_up(std::clamp(recent / 4, kSmallestBuffer, kLargestBuffer), 64);
}

u64 units_of(const u8* address) { return (address - heap_base) >> kReferenceShift; }

}  // namespace

Ref<> allocate_young(AllocationBuffer& buffer, AllocationHistory& history, size_t size, Urgency urgency) {
  if (size > kMaxSmallObjectSize) {
    const Ref<> object = allocate_large(size, urgency);
    if (object) history.total_bytes += size;
    return object;
  }

  // A buffer with much room left is kept, and the object goes beside it.
  const size_t buffer_size = next_buffer_size(history);
  const size_t unused = (buffer.end - buffer.top) << kReferenceShift;
  const bool refills = size < buffer_size && unused < buffer_size / 16;
  const std::span<u8> memory = carve(size, refills ? buffer_size : size, urgency);
  if (memory.empty()) return nullptr;
  std::memset(memory.data(), 0, memory.size());
  history.total_bytes += memory.size();
  if (refills) {
    history.total_bytes -= unused;
    buffer = {units_of(memory.data() + size), units_of(memory.data() + memory.size())};
  }
  return object_at(memory.data());
}

Ref<> allocate_old(size_t size, Urgency urgency) {
  if (size > kMaxSmallObjectSize) return allocate_large(size, urgency);
  const std::lock_guard guard(space.lock);
  const BlockIndex block = space.open_old_block(size);
  if (block == kNoBlock) return nullptr;
  if (blocks[block].used == 0) {
    const bool is_over_budget = urgency == Urgency::WithinBudget && space.old_bytes > space.sizing.old_limit();
    if (is_over_budget || !may_take_blocks(0, Urgency::UpToMaximum)) {
      space.pool.release(block);
      return nullptr;
    }
    space.old_blocks++;
  }
  u8* const start = start_of(block) + blocks[block].used;
  blocks[block].used += size;
  space.old_bytes += size;
  space.close_old_block(block);
  std::memset(start, 0, size);
  record_object(start, size);
  return object_at(start);
}

void retire(AllocationBuffer& buffer, AllocationHistory& history) {
  history.total_at_last_collection = history.total_bytes = allocated_bytes(buffer, history);
  buffer = {};
}

}  // namespace dewar::gc
