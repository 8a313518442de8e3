// Objects and arrays in the heap. C++ sees only the header; fields are reached by offset.
#pragma once

#include <atomic>
#include <span>

#include "classfile/descriptor.h"
#include "object/ref.h"

namespace dewar {

class Class;

// A class's offset in the class space, which is never 0.
using ClassId = u32;

// The eight-byte header, as two words that change independently.
//
//   status: [3 spare | 22 class | 1 collector's | 4 age | 2 lock]      hash: [1 spare | 31 identity hash, 0 if none]
//
// Masking the status gives the ClassId with no shift. A new object's status is its ClassId.
namespace header {
constexpr u32 kLockMask = 0x3;
constexpr u32 kUnlocked = 0;
constexpr u32 kFastLocked = 1;  // The owner has the object on its lock stack.
constexpr u32 kInflated = 2;    // The monitor table has the truth.
constexpr u32 kAgeShift = 2;
constexpr u32 kAgeMask = 0xf << kAgeShift;
constexpr u32 kForwarded = 1 << 6;
constexpr u32 kClassMask = kClassSpaceSize - kClassAlignment;
constexpr u32 kHashOffset = 4;
constexpr u32 kSize = 8;
}  // namespace header

inline Class& class_with_id(ClassId id) { return *reinterpret_cast<Class*>(heap_base + kClassSpaceOffset + id); }

constexpr u32 size_of(BasicType type) {
  switch (type) {
    case BasicType::Boolean:
    case BasicType::Byte: return 1;
    case BasicType::Char:
    case BasicType::Short: return 2;
    case BasicType::Long:
    case BasicType::Double: return 8;
    case BasicType::Reference: return kReferenceSize;
    default: return 4;
  }
}

template <typename T>
constexpr bool kIsRef = false;
template <typename T>
constexpr bool kIsRef<Ref<T>> = true;

// The write barrier: it follows every store of a reference into the heap.
inline void note_reference_store(const void* address) { *card_of(address) = kDirtyCard; }

inline void note_reference_stores(const void* start, size_t bytes) {
  if (bytes == 0) return;
  u8* first = card_of(start);
  u8* last = card_of(static_cast<const u8*>(start) + bytes - 1);
  *first = *last = kDirtyCard;
  if (last - first > 1) __builtin_memset(first, kDirtyCard, last - first);
}

class Object {
 public:
  ClassId class_id() const { return status.load(std::memory_order_relaxed) & header::kClassMask; }
  Class& type() const { return class_with_id(class_id()); }

  template <typename T>
  T* address_at(size_t offset) {
    return reinterpret_cast<T*>(reinterpret_cast<u8*>(this) + offset);
  }

  // T is a primitive, a pointer or a Ref. Volatile accesses pass seq_cst.
  template <typename T>
  T get(size_t offset, std::memory_order order = std::memory_order_relaxed) {
    return std::atomic_ref<T>(*address_at<T>(offset)).load(order);
  }
  template <typename T>
  void set(size_t offset, T value, std::memory_order order = std::memory_order_relaxed) {
    std::atomic_ref<T>(*address_at<T>(offset)).store(value, order);
    if constexpr (kIsRef<T>) note_reference_store(address_at<T>(offset));
  }

  std::atomic<u32> status;
  std::atomic<u32> hash;
};

class Array : public Object {
 public:
  static constexpr u32 kLengthOffset = header::kSize;
  static constexpr u32 elements_offset(u32 element_size) { return align_up(kLengthOffset + 4, element_size); }
  static constexpr size_t size_for(u32 element_size, size_t length) {
    return align_up(elements_offset(element_size) + element_size * length, kObjectAlignment);
  }

  i32 length;
};

template <typename T>
class ArrayOf : public Array {
 public:
  // Storing references through these needs note_reference_stores.
  T* data() { return address_at<T>(elements_offset(sizeof(T))); }
  std::span<T> elements() { return {data(), static_cast<size_t>(length)}; }

  T at(size_t index) { return data()[index]; }
  void put(size_t index, T value) { set<T>(elements_offset(sizeof(T)) + index * sizeof(T), value); }
};

using ObjectArray = ArrayOf<Ref<>>;
using ByteArray = ArrayOf<i8>;
using IntArray = ArrayOf<i32>;
using LongArray = ArrayOf<i64>;

}  // namespace dewar
