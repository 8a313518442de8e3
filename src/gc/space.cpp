#include "gc/space.h"

#include "gc/object_scan.h"

namespace dewar::gc {

BlockIndex Space::open_old_block(size_t size) {
  while (!unfilled_old_blocks.empty()) {
    const BlockIndex block = unfilled_old_blocks.back();
    unfilled_old_blocks.pop_back();
    if (blocks[block].used + size <= kBlockSize) return block;
  }
  return pool.acquire(BlockKind::Old);
}

void Space::close_old_block(BlockIndex block) {
  if (block != kNoBlock) unfilled_old_blocks.push_back(block);
}

void Space::take_census() {
  eden_cursor = 0;
  eden_blocks = survivor_blocks = old_blocks = survivor_bytes = old_bytes = 0;
  pool.for_each_used([&](BlockIndex block, BlockKind kind) {
    const Ref<> first = object_at(start_of(block));
    (is_young(kind) ? survivor_blocks : old_blocks) += blocks[block].run_length;
    (is_young(kind) ? survivor_bytes : old_bytes) +=
        is_large_head(kind) ? size_of(first, first->type()) : blocks[block].used;
  });
}

size_t Space::eden_bytes() const {
  const size_t cursor = eden_cursor.load(std::memory_order_relaxed);
  return eden_blocks * kBlockSize - (align_up(cursor, kBlockSize) - cursor);
}

}  // namespace dewar::gc
