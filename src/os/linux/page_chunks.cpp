#include "os/page_chunks.h"

#include <sys/mman.h>

namespace dewar::os {
namespace {

constexpr size_t kSmallestMapping = 64 * kKiB;

void* allocate(size_t size) {
  if (size < kSmallestMapping) return kHeapChunks.allocate(size);
  void* chunk = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  return chunk != MAP_FAILED ? chunk : nullptr;
}

void release(void* chunk, size_t size) {
  if (size < kSmallestMapping) return kHeapChunks.release(chunk, size);
  munmap(chunk, size);
}

}  // namespace

const ChunkSource kPageChunks{256 * kKiB, allocate, release};

}  // namespace dewar::os
