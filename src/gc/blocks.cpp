#include "gc/blocks.h"

#include <algorithm>
#include <cstring>

#include "base/flags.h"
#include "os/memory.h"

namespace dewar::gc {
namespace {

// As a header it names no class, and as a reference it is out of range, so a stale Ref fails soon.
constexpr u8 kPoison = 0xdb;

}  // namespace

void make_resident(BlockIndex block) {
  if (!std::exchange(blocks[block].is_resident, true)) os::prefault_memory(start_of(block), kBlockSize);
}

BlockIndex BlockPool::find_run(size_t count) {
  while (lowest_free_ < end_ && kind_of(lowest_free_) != BlockKind::Free) lowest_free_++;
  size_t length = 0;
  for (BlockIndex block = lowest_free_; block < end_; block++) {
    length = kind_of(block) == BlockKind::Free ? length + 1 : 0;
    if (length == count) return block + 1 - count;
  }
  return kNoBlock;
}

BlockIndex BlockPool::acquire(BlockKind kind, size_t count) {
  const BlockIndex first = find_run(count);
  if (first == kNoBlock) return kNoBlock;
  for (BlockIndex block = first; block < first + count; block++) {
    set_kind(block, block == first ? kind : BlockKind::LargeTail);
    blocks[block] = {.head = first, .run_length = static_cast<u32>(count), .is_resident = blocks[block].is_resident};
  }
  if (!is_young(kind)) clear_cards(first, count);
  used_count_ += count;
  high_water_ = std::max<BlockIndex>(high_water_, first + count);
  return first;
}

void BlockPool::release(BlockIndex first) {
  const u32 count = blocks[first].run_length;
  if (flags::StressGC > 0 || flags::VerifyHeap) std::memset(start_of(first), kPoison, blocks[first].used);
  for (BlockIndex block = first; block < first + count; block++) {
    set_kind(block, BlockKind::Free);
    blocks[block].is_resident = true;
  }
  used_count_ -= count;
  lowest_free_ = std::min(lowest_free_, first);
}

void BlockPool::trim(size_t keep) {
  const auto is_spare = [](BlockIndex block) { return kind_of(block) == BlockKind::Free && blocks[block].is_resident; };
  BlockIndex block = lowest_free_;
  for (; block < high_water_ && keep > 0; block++) keep -= is_spare(block) ? 1 : 0;
  for (; block < high_water_; block++) {
    const BlockIndex first = block;
    while (block < high_water_ && is_spare(block)) blocks[block++].is_resident = false;
    if (block > first) os::discard_memory(start_of(first), (block - first) * kBlockSize);
  }
}

}  // namespace dewar::gc
