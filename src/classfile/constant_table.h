// The constant pool as the class file has it (JVMS 4.4), read in place. Nothing is decoded until it is asked for.
// Only `has` tolerates a wrong index or tag.
#pragma once

#include <string_view>

#include "classfile/byte_reader.h"

namespace dewar {

enum class Tag : u8 {
  Utf8 = 1,
  Integer = 3,
  Float = 4,
  Long = 5,
  Double = 6,
  Class = 7,
  String = 8,
  Fieldref = 9,
  Methodref = 10,
  InterfaceMethodref = 11,
  NameAndType = 12,
  MethodHandle = 15,
  MethodType = 16,
  Dynamic = 17,
  InvokeDynamic = 18,
  Module = 19,
  Package = 20,
  // Index 0 and the index after a long or a double. Their offset is 0, where the magic number starts with this byte.
  Unusable = 0xca,
};

// JVMS 5.4.3.5.
enum class ReferenceKind : u8 {
  GetField = 1,
  GetStatic,
  PutField,
  PutStatic,
  InvokeVirtual,
  InvokeStatic,
  InvokeSpecial,
  NewInvokeSpecial,
  InvokeInterface,
};

constexpr bool names_field(ReferenceKind kind) { return kind <= ReferenceKind::PutStatic; }

class ConstantTable {
 public:
  ConstantTable() = default;
  // `offsets` has the position of each entry's tag in the class file.
  ConstantTable(const u8* class_file, std::span<const u32> offsets) : class_file_(class_file), offsets_(offsets) {}

  u32 size() const { return offsets_.size(); }
  Tag tag_at(u16 index) const { return static_cast<Tag>(class_file_[offsets_[index]]); }
  // As the JDK numbers tags, with 0 for an unusable entry.
  u8 tag_number_at(u16 index) const { return tag_at(index) == Tag::Unusable ? 0 : static_cast<u8>(tag_at(index)); }
  bool has(u32 index, Tag tag) const { return index < size() && tag_at(index) == tag; }

  std::string_view utf8_at(u16 index) const {
    const u8* entry = contents(index);
    return {reinterpret_cast<const char*>(entry + 2), u16_at(entry)};
  }
  // Of an Integer or a Float, and of a Long or a Double.
  u32 bits32_at(u16 index) const { return u32_at(contents(index)); }
  u64 bits64_at(u16 index) const { return read_big_endian<u64>(contents(index)); }

  // The Utf8 entry of a Class, String or MethodType.
  u16 text_index_at(u16 index) const { return first(index); }
  std::string_view text_at(u16 index) const { return utf8_at(text_index_at(index)); }

  // Whether an attribute that is a table of Class entries has one of that name. An absent one has none.
  bool lists_class(std::span<const u8> attribute, std::string_view name) const {
    for (const u16 index : IndexTable(attribute.data())) {
      if (text_at(index) == name) return true;
    }
    return false;
  }

  // Of a Fieldref, Methodref or InterfaceMethodref.
  u16 class_index_at(u16 index) const { return first(index); }
  // Of a Dynamic or InvokeDynamic.
  u16 bootstrap_index_at(u16 index) const { return first(index); }
  // Of any of those five.
  u16 name_and_type_index_at(u16 index) const { return second(index); }

  // Of a NameAndType.
  u16 name_index_at(u16 index) const { return first(index); }
  u16 descriptor_index_at(u16 index) const { return second(index); }

  // Of a MethodHandle.
  ReferenceKind reference_kind_at(u16 index) const { return static_cast<ReferenceKind>(*contents(index)); }
  u16 reference_index_at(u16 index) const { return u16_at(contents(index) + 1); }

 private:
  const u8* contents(u16 index) const { return class_file_ + offsets_[index] + 1; }
  u16 first(u16 index) const { return u16_at(contents(index)); }
  u16 second(u16 index) const { return u16_at(contents(index) + 2); }

  const u8* class_file_ = nullptr;
  std::span<const u32> offsets_;
};

}  // namespace dewar
