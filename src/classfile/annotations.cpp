#include "classfile/annotations.h"

namespace dewar {
namespace {

constexpr u32 kMaxNesting = 64;

bool skip_value(ByteReader& reader, u32 nesting);

bool skip_named_values(ByteReader& reader, u32 nesting) {
  for (u16 left = reader.read_u16(); left > 0; --left) {
    reader.skip(2);
    if (!skip_value(reader, nesting)) return false;
  }
  return true;
}

bool skip_value(ByteReader& reader, u32 nesting) {
  if (nesting > kMaxNesting) return false;
  switch (reader.read_u8()) {
    case '@': reader.skip(2); return skip_named_values(reader, nesting + 1);
    case '[':
      for (u16 left = reader.read_u16(); left > 0; --left) {
        if (!skip_value(reader, nesting + 1)) return false;
      }
      break;
    case 'e': reader.skip(4); break;
    default: reader.skip(2);
  }
  return !reader.overran();
}

}  // namespace

void for_each_annotation(std::span<const u8> attribute, const ConstantTable& constants,
                         const std::function<void(std::string_view)>& visit) {
  ByteReader reader(attribute);
  for (u16 left = reader.read_u16(); left > 0; --left) {
    const u16 type = reader.read_u16();
    if (!constants.has(type, Tag::Utf8)) return;
    visit(constants.utf8_at(type));
    if (!skip_named_values(reader, 0)) return;
  }
}

}  // namespace dewar
