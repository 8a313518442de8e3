#include "base/arena.h"

#include <cstdlib>

#include "base/check.h"

namespace dewar {

const ChunkSource kHeapChunks{64 * kKiB, [](size_t size) { return std::calloc(1, size); },
                              [](void* chunk, size_t) { std::free(chunk); }};

Arena::~Arena() {
  while (last_ != nullptr) {
    Chunk* chunk = std::exchange(last_, last_->previous);
    source_->release(chunk, chunk->size);
  }
}

void* Arena::allocate_in_new_chunk(size_t size) {
  // Chunks grow with the arena, so that a loader with one small class stays small.
  const size_t usual = std::clamp(reserved_bytes_, kKiB, source_->largest_usual_chunk);
  const bool dedicated = size > usual / 4;
  const size_t capacity = dedicated ? sizeof(Chunk) + size : usual;
  auto* chunk = static_cast<Chunk*>(source_->allocate(capacity));
  if (chunk == nullptr) fatal("out of native memory: %zu bytes", capacity);
  *chunk = {last_, capacity};
  last_ = chunk;
  reserved_bytes_ += capacity;
  auto* start = reinterpret_cast<u8*>(chunk + 1);
  if (!dedicated) {
    top_ = start + size;
    end_ = reinterpret_cast<u8*>(chunk) + capacity;
  }
  return start;
}

}  // namespace dewar
