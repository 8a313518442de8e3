// The state of the heap that allocation and both collections share.
#pragma once

#include <mutex>
#include <vector>

#include "gc/blocks.h"
#include "gc/sizing.h"
#include "gc/tenuring.h"

namespace dewar::gc {

struct Space : Pinned {
  // An old block with room for `size` more bytes, for the caller alone to fill; kNoBlock if the addresses are used up.
  BlockIndex open_old_block(size_t size);
  // Offers what is left of it to the next caller.
  void close_old_block(BlockIndex block);

  // Recomputes the sizes below after a collection, which leaves eden empty.
  void take_census();

  size_t eden_bytes() const;

  // Guards the rest, except that a collection needs it only among its own workers.
  std::mutex lock;
  BlockPool pool;
  Sizing sizing;
  Tenuring tenuring;
  std::vector<BlockIndex> unfilled_old_blocks;
  std::vector<Ref<>> pinned;  // Once for each pin.

  // The offset from heap_base of the next free byte of eden. At a block boundary, a new block is needed. Not locked.
  std::atomic<size_t> eden_cursor = 0;
  size_t eden_blocks = 0;  // Acquired since the last collection, for large objects too.
  size_t survivor_blocks = 0;
  size_t old_blocks = 0;
  size_t survivor_bytes = 0;
  size_t old_bytes = 0;
};

[[clang::no_destroy]] inline Space space;

}  // namespace dewar::gc
