// One reservation holds the card table, the classes and the heap, at fixed distances from a base address:
//
//   [card table][class space] base [guard][heap ...]
//
// Generated code keeps the base in a register, so it reaches all three with no absolute address and no relocation.
// A reference is an offset from the base. Null is offset 0, and the guard makes an access through it fault.
#pragma once

#include "base/types.h"

namespace dewar {

// The width of a reference is decided here alone.
using ReferenceBits = u32;
constexpr size_t kReferenceSize = sizeof(ReferenceBits);
constexpr size_t kObjectAlignment = 8;
constexpr u32 kReferenceShift = kReferenceSize == 4 ? 3 : 0;

constexpr size_t kMaxHeapSpan = 32 * kGiB;
constexpr size_t kNullGuardSize = kMiB;  // More than the largest field offset.

constexpr size_t kClassSpaceSize = 512 * kMiB;
constexpr size_t kClassAlignment = 128;
constexpr i64 kClassSpaceOffset = -static_cast<i64>(kClassSpaceSize);

// A card stands for 512 bytes of heap. Every store of a reference dirties the card of the very word that it wrote.
constexpr u32 kCardShift = 9;
constexpr u8 kDirtyCard = 1;
constexpr i64 kCardTableOffset = kClassSpaceOffset - static_cast<i64>(kMaxHeapSpan >> kCardShift);

// Set once, when the heap is created. The card table and the class space are then writable, and backed on demand.
inline u8* heap_base = nullptr;

inline u8* card_of(const void* address) {
  return heap_base + kCardTableOffset + ((static_cast<const u8*>(address) - heap_base) >> kCardShift);
}

}  // namespace dewar
