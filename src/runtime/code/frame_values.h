// The Values section: where compiled code keeps what the interpreter would have in its frames.
//
// For each scope of a PcDescriptor, innermost first, it lists the live values and then an end mark. A value's position
// counts through the lock, the locals and the operands.
//
// A *virtual* object was never allocated. Its payload identifies it, and a list of its own follows: its class, its
// length, and its fields, whose position is their offset above two bits for the logarithm of their size.
#pragma once

#include <vector>

#include "base/types.h"

namespace dewar {

struct FrameValue {
  enum class Where : u8 { Register, Stack, Constant, CodeSlot, Virtual };

  static constexpr u32 kLockPosition = 0;
  static constexpr u32 kFirstLocalPosition = 1;

  u32 position;
  Where where;
  bool is_wide;  // Otherwise only the low 32 bits count.
  u64 payload;   // A register's code, a slot's number, or the constant.
};

class FrameValueWriter {
 public:
  explicit FrameValueWriter(std::vector<u8>& bytes) : bytes_(bytes) {}

  void write(const FrameValue& value) {
    write_number((value.position + 1) << 4 | static_cast<u32>(value.is_wide) << 3 | static_cast<u32>(value.where));
    write_number(value.payload);
  }
  void end_list() { bytes_.push_back(0); }

 private:
  void write_number(u64 number) {
    for (; number >= 0x80; number >>= 7) bytes_.push_back(number | 0x80);
    bytes_.push_back(number);
  }

  std::vector<u8>& bytes_;
};

class FrameValueReader {
 public:
  explicit FrameValueReader(const u8* bytes) : next_(bytes) {}

  // False at the end of a list.
  bool read(FrameValue& value) {
    const u64 tag = read_number();
    if (tag == 0) return false;
    value = {static_cast<u32>(tag >> 4) - 1, static_cast<FrameValue::Where>(tag & 7), (tag & 8) != 0, read_number()};
    return true;
  }

  void skip_list() {
    for (FrameValue value; read(value);)
      if (value.where == FrameValue::Where::Virtual) skip_list();
  }

 private:
  u64 read_number() {
    u64 number = 0;
    for (u32 shift = 0;; shift += 7) {
      const u8 byte = *next_++;
      number |= u64{byte & 0x7fU} << shift;
      if (byte < 0x80) return number;
    }
  }

  const u8* next_;
};

}  // namespace dewar
