// The heap is an array of equal blocks, each of one kind. A small object lies within one block; a large one has a run
// of blocks to itself and never moves.
//
// Blocks are handed out lowest first, which keeps the heap dense in huge pages, and their memory is given back highest
// first. The address range is several times the heap's limit, so that a run can be found however blocks are scattered.
#pragma once

#include <atomic>
#include <utility>

#include "object/object.h"

namespace dewar::gc {

constexpr u32 kBlockShift = 18;
constexpr size_t kBlockSize = size_t{1} << kBlockShift;
constexpr size_t kMaxSmallObjectSize = kBlockSize / 2;
constexpr size_t kCardSize = size_t{1} << kCardShift;

using BlockIndex = u32;
constexpr BlockIndex kNoBlock = 0;
constexpr BlockIndex kFirstBlock = kNullGuardSize / kBlockSize;

// The young kinds come last, and among them last those that a young collection has condemned.
enum class BlockKind : u8 {
  Free,  // Also the guard, so null is not young.
  LargeTail,
  Old,
  LargeOld,
  Young,
  LargeYoung,
  Condemned,
  LargeCondemned,
};

constexpr bool is_young(BlockKind kind) { return kind >= BlockKind::Young; }
constexpr bool is_condemned(BlockKind kind) { return kind >= BlockKind::Condemned; }
constexpr bool is_large_head(BlockKind kind) {
  return kind == BlockKind::LargeOld || kind == BlockKind::LargeYoung || kind == BlockKind::LargeCondemned;
}

struct Block {
  u32 used;          // Bytes filled from its start. Not kept up in eden.
  BlockIndex head;   // Of a large object's blocks, the first.
  u32 run_length;    // Of a first block: how many the object has.
  u8 large_age;      // Young collections that the large object has survived.
  bool is_resident;  // If not, it reads as zero.
};

// Kinds are apart from the rest because tracing reads one for each reference.
constexpr size_t kMaxBlocks = kMaxHeapSpan / kBlockSize;
inline std::atomic<BlockKind> block_kinds[kMaxBlocks];
inline Block blocks[kMaxBlocks];

inline u8* address_of(Ref<> object) { return reinterpret_cast<u8*>(object.operator->()); }
inline Ref<> object_at(const u8* address) { return Ref<>(reinterpret_cast<const Object*>(address)); }
inline u8* start_of(BlockIndex block) { return heap_base + (size_t{block} << kBlockShift); }
inline BlockIndex block_of(Ref<> object) { return object.bits() >> (kBlockShift - kReferenceShift); }
inline BlockKind kind_of(BlockIndex block) { return block_kinds[block].load(std::memory_order_relaxed); }
inline BlockKind kind_of(Ref<> object) { return kind_of(block_of(object)); }
inline void set_kind(BlockIndex block, BlockKind kind) { block_kinds[block].store(kind, std::memory_order_relaxed); }
constexpr size_t blocks_for(size_t bytes) { return (bytes + kBlockSize - 1) >> kBlockShift; }

inline void clear_cards(BlockIndex first, size_t count) {
  __builtin_memset(card_of(start_of(first)), 0, count * (kBlockSize / kCardSize));
}

// For a block that is about to be filled, by whoever has acquired it.
void make_resident(BlockIndex block);

// Which blocks are free. Its user provides the locking.
class BlockPool {
 public:
  void set_end(BlockIndex end) { end_ = end; }

  // The first of `count` adjacent blocks, or kNoBlock. They may hold anything if they are resident.
  BlockIndex acquire(BlockKind kind, size_t count = 1);
  // With the rest of its run.
  void release(BlockIndex block);

  // Gives the memory of free blocks back to the system, but for the lowest `keep` that have any.
  void trim(size_t keep);

  size_t used_count() const { return used_count_; }
  size_t free_count() const { return end_ - kFirstBlock - used_count_; }
  // No block from here on has ever been used.
  BlockIndex high_water() const { return high_water_; }

  // Calls `action(block, kind)` for each small block and each first block of a large object. It may release them.
  template <typename Action>
  void for_each_used(Action action) const {
    for (BlockIndex block = kFirstBlock; block < high_water_; block++) {
      const BlockKind kind = kind_of(block);
      if (kind != BlockKind::Free && kind != BlockKind::LargeTail) action(block, kind);
    }
  }

 private:
  BlockIndex find_run(size_t count);

  BlockIndex end_ = kFirstBlock;
  BlockIndex lowest_free_ = kFirstBlock;  // None below it is free.
  BlockIndex high_water_ = kFirstBlock;
  size_t used_count_ = 0;
};

}  // namespace dewar::gc
