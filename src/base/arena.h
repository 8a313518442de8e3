// Bump allocation for data that dies all at once: a loader's metadata, or one compilation's graph.
// Memory comes zeroed, and destructors never run.
#pragma once

#include <algorithm>
#include <new>
#include <span>
#include <utility>

#include "base/types.h"

namespace dewar {

// Where an arena gets zeroed memory. `allocate` returns null if there is none.
struct ChunkSource {
  size_t largest_usual_chunk;
  void* (*allocate)(size_t size);
  void (*release)(void* chunk, size_t size);
};

extern const ChunkSource kHeapChunks;

class Arena : Pinned {
 public:
  Arena() = default;
  explicit Arena(const ChunkSource& source) : source_(&source) {}
  ~Arena();

  // Aligned for pointers and 64-bit values.
  void* allocate(size_t size) {
    size = align_up(size, kAlignment);
    if (size > static_cast<size_t>(end_ - top_)) [[unlikely]]
      return allocate_in_new_chunk(size);
    return std::exchange(top_, top_ + size);
  }

  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    return new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  // The elements are all zero bits.
  template <typename T>
  std::span<T> make_array(size_t count) {
    return {static_cast<T*>(allocate(count * sizeof(T))), count};
  }

  template <typename Range>
  auto copy(const Range& range) {
    auto result = make_array<std::remove_cvref_t<decltype(*range.begin())>>(range.size());
    std::copy(range.begin(), range.end(), result.begin());
    return result;
  }

  size_t reserved_bytes() const { return reserved_bytes_; }

 private:
  static constexpr size_t kAlignment = 8;
  struct Chunk {
    Chunk* previous;
    size_t size;
  };

  void* allocate_in_new_chunk(size_t size);

  const ChunkSource* source_ = &kHeapChunks;
  u8* top_ = nullptr;
  u8* end_ = nullptr;
  Chunk* last_ = nullptr;
  size_t reserved_bytes_ = 0;
};

}  // namespace dewar
