// Short names for the fixed-width integers, and the arithmetic of alignment.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dewar {

using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using std::size_t;

constexpr size_t kKiB = 1024;
constexpr size_t kMiB = 1024 * kKiB;
constexpr size_t kGiB = 1024 * kMiB;

// `alignment` is a power of two.
constexpr size_t align_up(size_t size, size_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

// Base of types whose address is their identity.
struct Pinned {
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
};

}  // namespace dewar
