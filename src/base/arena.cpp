#include "base/arena.h"

#include <cstdlib>

#include "base/check.h"

namespace dewar {

Arena::~Arena() {
  while (last_ != nullptr) std::free(std::exchange(last_, last_->previous));
}

void* Arena::allocate_in_new_chunk(size_t size) {
  // Chunks grow with the arena, so that a loader with one small class stays small.
  const size_t usual = std::clamp(reserved_bytes_, kKiB, 64 * kKiB);
  const bool dedicated = size > usual / 4;
  const size_t capacity = dedicated ? size : usual;
  auto* chunk = static_cast<Chunk*>(std::calloc(1, sizeof(Chunk) + capacity));
  if (chunk == nullptr) fatal("out of native memory: %zu bytes", capacity);
  chunk->previous = std::exchange(last_, chunk);
  reserved_bytes_ += capacity;
  auto* start = reinterpret_cast<u8*>(chunk + 1);
  if (!dedicated) {
    top_ = start + size;
    end_ = start + capacity;
  }
  return start;
}

}  // namespace dewar
