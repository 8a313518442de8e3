// Views of attributes (JVMS 4.7), read in place.
#pragma once

#include "classfile/constant_table.h"

namespace dewar {

struct Attribute {
  u16 name_index;
  std::span<const u8> contents;
};

// An attributes_count and its attributes, which are known to lie within the class file.
class Attributes {
 public:
  // Null is an empty list.
  explicit Attributes(const u8* count = nullptr)
      : next_(count != nullptr ? count + 2 : nullptr), left_(count != nullptr ? u16_at(count) : 0) {}

  // Passes over a list whose extent is not known yet. The result is null on an overrun.
  static const u8* read(ByteReader& reader) {
    const u8* start = reader.position();
    for (u16 left = reader.read_u16(); left > 0 && !reader.overran(); --left) {
      reader.skip(2);
      reader.skip(reader.read_u32());
    }
    return reader.overran() ? nullptr : start;
  }

  // The contents of the first attribute of that name, or null data.
  std::span<const u8> find(const ConstantTable& constants, std::string_view name) const {
    for (const Attribute attribute : *this) {
      if (constants.utf8_at(attribute.name_index) == name) return attribute.contents;
    }
    return {};
  }

  Attribute operator*() const { return {u16_at(next_), {next_ + 6, u32_at(next_ + 2)}}; }
  void operator++() {
    next_ += 6 + size_t{u32_at(next_ + 2)};
    --left_;
  }
  bool operator==(std::nullptr_t) const { return left_ == 0; }
  Attributes begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }

 private:
  const u8* next_;
  u16 left_;
};

struct HandlerRow {
  explicit HandlerRow(const u8* at)
      : start_bci(u16_at(at)), end_bci(u16_at(at + 2)), handler_bci(u16_at(at + 4)), catch_type(u16_at(at + 6)) {}

  u16 start_bci, end_bci, handler_bci, catch_type;
};

struct CodeAttribute {
  explicit CodeAttribute(std::span<const u8> contents) {
    ByteReader reader(contents);
    max_stack = reader.read_u16();
    max_locals = reader.read_u16();
    bytecode = reader.read_bytes(reader.read_u32());
    handlers = Table<HandlerRow, 8>::read(reader);
    attributes = Attributes(Attributes::read(reader));
    is_complete = reader.ended_exactly();
  }

  u16 max_stack;
  u16 max_locals;
  std::span<const u8> bytecode;
  Table<HandlerRow, 8> handlers;
  Attributes attributes;
  bool is_complete;
};

struct LineNumberRow {
  explicit LineNumberRow(const u8* at) : start_bci(u16_at(at)), line(u16_at(at + 2)) {}

  u16 start_bci, line;
};
using LineNumberTable = Table<LineNumberRow, 4>;

struct LocalVariableRow {
  explicit LocalVariableRow(const u8* at)
      : start_bci(u16_at(at)),
        length(u16_at(at + 2)),
        name(u16_at(at + 4)),
        descriptor(u16_at(at + 6)),
        local(u16_at(at + 8)) {}

  u16 start_bci, length, name, descriptor, local;
};
using LocalVariableTable = Table<LocalVariableRow, 10>;

struct InnerClassRow {
  explicit InnerClassRow(const u8* at)
      : inner(u16_at(at)), outer(u16_at(at + 2)), simple_name(u16_at(at + 4)), access(u16_at(at + 6)) {}

  u16 inner, outer, simple_name, access;
};
using InnerClassTable = Table<InnerClassRow, 8>;

struct BootstrapMethod {
  static BootstrapMethod read(ByteReader& reader) { return {reader.read_u16(), IndexTable::read(reader)}; }

  u16 method_handle;
  IndexTable arguments;
};

struct RecordComponent {
  static RecordComponent read(ByteReader& reader) {
    return {reader.read_u16(), reader.read_u16(), Attributes(Attributes::read(reader))};
  }

  u16 name;
  u16 descriptor;
  Attributes attributes;
};

// The first class-file version in which an attribute of that name means anything. In older files it is ignored.
u16 version_introducing(std::string_view attribute_name);

}  // namespace dewar
