// The type of one local variable or operand stack slot (JVMS 4.10.1.2), in one word.
//
// A class's name is not interned: a type only says where the class file spells it. Equal words are therefore equal
// types, but equal types may be different words, which is for TypeSystem to find out.
#pragma once

#include "base/types.h"

namespace dewar::verifier {

enum class Kind : u8 {
  Top,
  Int,
  Float,
  Long,
  Double,
  LongTail,    // The second slot of a long,
  DoubleTail,  // and of a double.
  UninitializedThis,
  Uninitialized,  // `position` is the bci of its `new`.
  Null,
  PrimitiveArray,  // `position` is the element's descriptor.
  Named,           // A class or an array of one, whose name is at `position` in the class file.
  Library,         // Likewise, but `position` indexes the names that instructions imply.
};

class Type {
 public:
  constexpr Type(Kind kind = Kind::Top, u32 position = 0, u16 name_length = 0, u8 dimensions = 0)
      : bits_(static_cast<u64>(kind) | u64{dimensions} << 8 | u64{name_length} << 16 | u64{position} << 32) {}

  constexpr Kind kind() const { return static_cast<Kind>(bits_ & 0xff); }
  constexpr u8 dimensions() const { return bits_ >> 8; }
  constexpr u16 name_length() const { return bits_ >> 16; }
  constexpr u32 position() const { return bits_ >> 32; }
  constexpr u64 bits() const { return bits_; }

  // Initialised or not.
  constexpr bool is_reference() const { return kind() >= Kind::UninitializedThis; }
  constexpr bool is_initialized_reference() const { return kind() >= Kind::Null; }
  constexpr bool has_name() const { return kind() >= Kind::Named; }
  constexpr bool is_array() const { return dimensions() > 0; }
  constexpr bool is_array_of_references() const { return dimensions() > (has_name() ? 0 : 1); }
  constexpr bool is_category1() const { return is_reference() || kind() == Kind::Int || kind() == Kind::Float; }
  constexpr bool is_category2() const { return kind() == Kind::Long || kind() == Kind::Double; }
  constexpr bool is_tail() const { return kind() == Kind::LongTail || kind() == Kind::DoubleTail; }

  // Of a long or a double.
  constexpr Type tail() const { return kind() == Kind::Long ? Kind::LongTail : Kind::DoubleTail; }
  constexpr Type with_dimensions(u8 count) const { return {kind(), position(), name_length(), count}; }
  // Of an array of references.
  constexpr Type component() const { return with_dimensions(dimensions() - 1); }

  constexpr bool operator==(const Type&) const = default;

 private:
  u64 bits_;
};

constexpr Type array_of_primitive(char descriptor, u8 dimensions = 1) {
  return {Kind::PrimitiveArray, static_cast<u32>(descriptor), 0, dimensions};
}

// Of a primitive type's descriptor. Void is Top.
constexpr Kind kind_of_primitive(char descriptor) {
  switch (descriptor) {
    case 'V': return Kind::Top;
    case 'F': return Kind::Float;
    case 'J': return Kind::Long;
    case 'D': return Kind::Double;
    default: return Kind::Int;
  }
}

}  // namespace dewar::verifier
