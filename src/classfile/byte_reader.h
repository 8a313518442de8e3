// Big-endian reading of class files.
#pragma once

#include <bit>
#include <cstring>
#include <span>

#include "base/types.h"

namespace dewar {

template <typename T>
T read_big_endian(const u8* at) {
  static_assert(std::endian::native == std::endian::little);
  T value;
  std::memcpy(&value, at, sizeof(T));
  return std::byteswap(value);
}

inline u16 u16_at(const u8* at) { return read_big_endian<u16>(at); }
inline u32 u32_at(const u8* at) { return read_big_endian<u32>(at); }

// Never reads past its end. An attempt yields zeros and is remembered, so that one check can follow many reads.
class ByteReader {
 public:
  explicit ByteReader(std::span<const u8> bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  u8 read_u8() { return read<u8>(); }
  u16 read_u16() { return read<u16>(); }
  u32 read_u32() { return read<u32>(); }

  // Empty on an overrun.
  std::span<const u8> read_bytes(size_t count) {
    if (count > remaining()) [[unlikely]] {
      overran_ = true;
      next_ = end_;
      count = 0;
    }
    next_ += count;
    return {next_ - count, count};
  }
  void skip(size_t count) { read_bytes(count); }

  const u8* position() const { return next_; }
  size_t remaining() const { return end_ - next_; }
  bool overran() const { return overran_; }
  bool ended_exactly() const { return !overran_ && next_ == end_; }

 private:
  template <typename T>
  T read() {
    const std::span<const u8> bytes = read_bytes(sizeof(T));
    return bytes.empty() ? 0 : read_big_endian<T>(bytes.data());
  }

  const u8* next_;
  const u8* end_;
  bool overran_ = false;
};

// A view of a u2 count and that many fixed-size rows, the shape of most tables in a class file. A Row is constructed
// from its address.
template <typename Row, size_t kRowSize>
class Table {
 public:
  struct Iterator {
    Row operator*() const { return Row(at); }
    void operator++() { at += kRowSize; }
    bool operator==(const Iterator&) const = default;

    const u8* at;
  };

  // Null, as from an absent attribute, is an empty table.
  explicit Table(const u8* count = nullptr)
      : rows_(count != nullptr ? count + 2 : nullptr), size_(count != nullptr ? u16_at(count) : 0) {}

  // Whether `bytes` is exactly one such table.
  static bool fills(std::span<const u8> bytes) {
    return bytes.size() >= 2 && bytes.size() == 2 + u16_at(bytes.data()) * kRowSize;
  }
  static Table read(ByteReader& reader) {
    const u8* count = reader.position();
    reader.skip(reader.read_u16() * kRowSize);
    return Table(reader.overran() ? nullptr : count);
  }

  u16 size() const { return size_; }
  Row operator[](size_t index) const { return Row(rows_ + index * kRowSize); }
  Iterator begin() const { return {rows_}; }
  Iterator end() const { return {rows_ + size_ * kRowSize}; }

 private:
  const u8* rows_;
  u16 size_;
};

struct IndexRow {
  explicit IndexRow(const u8* at) : index(u16_at(at)) {}
  operator u16() const { return index; }

  u16 index;
};

// A table of constant-pool indexes.
using IndexTable = Table<IndexRow, 2>;

}  // namespace dewar
