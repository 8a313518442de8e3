// Where a loader keeps its classes' metadata, so that all of it can go at once. Any thread may allocate.
#pragma once

#include <atomic>
#include <mutex>
#include <string_view>

#include "os/page_chunks.h"

namespace dewar {

class MetadataArena : Pinned {
 public:
  // Handed out by all the arenas that exist, with the class files that their owners have.
  static inline std::atomic<size_t> total_bytes = 0;

  ~MetadataArena() { total_bytes -= bytes_; }

  // Zeroed. Takes a leaf lock.
  void* allocate(size_t size) {
    const std::lock_guard lock(mutex_);
    total_bytes.fetch_add(size, std::memory_order_relaxed);
    bytes_ += size;
    return arena_.allocate(size);
  }

  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    return new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  // The elements are all zero bits.
  template <typename T>
  std::span<T> make_array(size_t count) {
    return {count != 0 ? static_cast<T*>(allocate(count * sizeof(T))) : nullptr, count};
  }

  template <typename Range>
  auto copy(const Range& range) {
    const auto result = make_array<std::remove_cvref_t<decltype(*range.begin())>>(range.size());
    std::copy(range.begin(), range.end(), result.begin());
    return result;
  }

  const char* copy_text(std::string_view text) {
    char* terminated = make_array<char>(text.size() + 1).data();
    text.copy(terminated, text.size());
    return terminated;
  }

 private:
  std::mutex mutex_;
  size_t bytes_ = 0;
  Arena arena_{os::kPageChunks};
};

}  // namespace dewar
