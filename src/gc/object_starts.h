// Finding the objects on a card. An old block is a gapless series of objects and holes, and a table says, for each
// card, where the one that covers its first byte starts. Young blocks are never walked, and need neither.
#pragma once

#include "gc/object_scan.h"

namespace dewar::gc {

// For each card, an offset in its block, in units of the object alignment.
inline u16* object_starts = nullptr;
static_assert(kBlockSize / kObjectAlignment <= 0x10000);

inline void record_object(const u8* start, size_t size) {
  const size_t offset = start - heap_base;
  for (size_t card = (offset + kCardSize - 1) >> kCardShift; card << kCardShift < offset + size; card++)
    object_starts[card] = offset % kBlockSize / kObjectAlignment;
}

// A hole has the header of an object with no class, and its size in place of the hash.
inline void record_hole(u8* start, size_t size) {
  if (size == 0) return;
  object_at(start)->status.store(0, std::memory_order_relaxed);
  object_at(start)->hash.store(size, std::memory_order_relaxed);
  record_object(start, size);
}

// Calls `action(object, type)` for each object that overlaps the window, which starts at a card and lies within a large
// object or the used part of an old block.
template <typename Action>
[[gnu::always_inline]] inline void for_each_object_in(Window window, Action action) {
  const BlockIndex block = block_of(object_at(window.low));
  u8* next = start_of(blocks[block].head);
  if (kind_of(block) == BlockKind::Old)
    next += object_starts[(window.low - heap_base) >> kCardShift] * kObjectAlignment;
  while (next < window.high) {
    const Ref<> object = object_at(next);
    if (object->class_id() == 0) {
      next += object->hash.load(std::memory_order_relaxed);
      continue;
    }
    const Class& type = object->type();
    next += size_of(object, type);
    action(object, type);
  }
}

}  // namespace dewar::gc
