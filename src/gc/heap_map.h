// Tables about the heap that last for one collection, and take memory only where they are touched.
#pragma once

#include <bit>

#include "base/check.h"
#include "gc/blocks.h"
#include "os/memory.h"

namespace dewar::gc {

// A zeroed T for each card of the blocks below `end`.
template <typename T>
class CardMap : Pinned {
 public:
  explicit CardMap(BlockIndex end)
      : bytes_(end * (kBlockSize / kCardSize) * sizeof(T)),
        entries_(reinterpret_cast<T*>(os::map_memory(bytes_, os::Protection::ReadWrite))) {
    if (entries_ == nullptr) fatal("no address space for the collector's tables");
  }
  ~CardMap() { os::unmap_memory(reinterpret_cast<u8*>(entries_), bytes_); }

  T& operator[](size_t card) const { return entries_[card]; }

 private:
  size_t bytes_;
  T* entries_;
};

// A bit for each word of the heap, so 64 for each card.
class WordBitmap {
 public:
  static_assert(kCardSize == 64 * kObjectAlignment);

  explicit WordBitmap(BlockIndex end) : cards_(end) {}

  static size_t word_of(Ref<> object) { return (size_t{object.bits()} << kReferenceShift) / kObjectAlignment; }
  static size_t card_index(Ref<> object) { return word_of(object) / 64; }

  bool test(Ref<> object) const {
    return (std::atomic_ref(cards_[card_index(object)]).load(std::memory_order_relaxed) & bit_of(object)) != 0;
  }
  // Both say whether the bit was clear.
  bool set(Ref<> object) {
    u64& bits = cards_[card_index(object)];
    return (std::exchange(bits, bits | bit_of(object)) & bit_of(object)) == 0;
  }
  bool set_atomically(Ref<> object) {
    const u64 bit = bit_of(object);
    return (std::atomic_ref(cards_[card_index(object)]).fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
  }

  void set_range(Ref<> start, size_t bytes) {
    const size_t end = word_of(start) + bytes / kObjectAlignment;
    for (size_t word = word_of(start); word < end; word = (word | 63) + 1)
      cards_[word / 64] |= ~u64{0} >> (64 - std::min<size_t>(end - word, 64)) << (word % 64);
  }

  // How many bits are set before the object's, on its card.
  u32 count_before(Ref<> object) const { return std::popcount(cards_[card_index(object)] & (bit_of(object) - 1)); }

  // The first word in [from, end) whose bit is set, or else `end`, which is the start of a card.
  u8* find(const u8* from, u8* end) const {
    const size_t end_word = (end - heap_base) / kObjectAlignment;
    for (size_t word = (from - heap_base) / kObjectAlignment; word < end_word; word = (word | 63) + 1) {
      const u64 rest = cards_[word / 64] >> (word % 64);
      if (rest != 0) return heap_base + (word + std::countr_zero(rest)) * kObjectAlignment;
    }
    return end;
  }

 private:
  static u64 bit_of(Ref<> object) { return u64{1} << (word_of(object) % 64); }

  CardMap<u64> cards_;
};

}  // namespace dewar::gc
