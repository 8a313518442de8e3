#include "classfile/names.h"

#include <algorithm>
#include <array>

namespace dewar {
namespace {

// What each byte means in a name.
enum Meaning : u8 { kOrdinary = 0, kForbidden = 1, kSlash = 2, kAngle = 4 };

constexpr auto kMeanings = [] {
  std::array<u8, 256> meanings{};
  meanings['.'] = meanings[';'] = meanings['['] = kForbidden;
  meanings['/'] = kSlash;
  meanings['<'] = meanings['>'] = kAngle;
  return meanings;
}();

u8 meanings_in(std::string_view name) {
  u8 meanings = kOrdinary;
  for (const u8 byte : name) meanings |= kMeanings[byte];
  return meanings;
}

bool is_binary_name(std::string_view name) {
  bool in_segment = false;
  for (const u8 byte : name) {
    if (kMeanings[byte] == kForbidden || (byte == '/' && !in_segment)) return false;
    in_segment = byte != '/';
  }
  return in_segment;
}

// Removes one field descriptor from the front of `text`, if there is one.
bool consume_field_descriptor(std::string_view& text) {
  const size_t dimensions = text.find_first_not_of('[');
  if (dimensions > kMaxArrayDimensions) return false;
  text.remove_prefix(dimensions);
  const size_t last = text[0] == 'L' ? text.find(';') : 0;
  if (last == std::string_view::npos) return false;
  if (last == 0 ? !std::string_view("BCDFIJSZ").contains(text[0]) : !is_binary_name(text.substr(1, last - 1)))
    return false;
  text.remove_prefix(last + 1);
  return true;
}

bool is_ascii_without_zero(std::string_view text) {
  u8 high_bits = 0;
  for (const u8 byte : text) high_bits |= byte | static_cast<u8>(byte - 1);
  return high_bits < 0x80;
}

std::string replaced(std::string_view text, char from, char to) {
  std::string result(text);
  std::ranges::replace(result, from, to);
  return result;
}

const char* keyword_of(BasicType type) {
  switch (type) {
    case BasicType::Boolean: return "boolean";
    case BasicType::Byte: return "byte";
    case BasicType::Char: return "char";
    case BasicType::Short: return "short";
    case BasicType::Int: return "int";
    case BasicType::Long: return "long";
    case BasicType::Float: return "float";
    case BasicType::Double: return "double";
    default: return "void";
  }
}

}  // namespace

bool is_modified_utf8(std::string_view text, bool allow_overlong) {
  if (is_ascii_without_zero(text)) [[likely]]
    return true;
  for (size_t next = 0; next < text.size();) {
    const u8 lead = text[next++];
    if (lead == 0) return false;
    if (lead < 0x80) continue;
    if (lead < 0xc0 || lead >= 0xf0) return false;
    const bool has_three_bytes = lead >= 0xe0;
    u32 character = lead & 0x1f;
    for (int left = has_three_bytes ? 2 : 1; left > 0; --left) {
      if (next == text.size() || (text[next] & 0xc0) != 0x80) return false;
      character = character << 6 | (text[next++] & 0x3f);
    }
    const bool overlong = has_three_bytes ? character < 0x800 : character != 0 && character < 0x80;
    if (overlong && !allow_overlong) return false;
  }
  return true;
}

bool is_field_name(std::string_view name) { return !name.empty() && (meanings_in(name) & ~kAngle) == kOrdinary; }

bool is_method_name(std::string_view name) {
  return (!name.empty() && meanings_in(name) == kOrdinary) || name == "<init>" || name == "<clinit>";
}

bool is_class_name(std::string_view name) {
  return name.starts_with('[') ? is_field_descriptor(name) : is_binary_name(name);
}

bool is_field_descriptor(std::string_view descriptor) {
  return consume_field_descriptor(descriptor) && descriptor.empty();
}

bool is_method_descriptor(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) return false;
  descriptor.remove_prefix(1);
  while (!descriptor.starts_with(')')) {
    if (!consume_field_descriptor(descriptor)) return false;
  }
  descriptor.remove_prefix(1);
  return descriptor == "V" || is_field_descriptor(descriptor);
}

Signature signature_of(std::string_view descriptor) {
  u32 slots = 0;
  size_t next = 1;
  for (; descriptor[next] != ')'; ++next) {
    slots += descriptor[next] == 'J' || descriptor[next] == 'D' ? 2 : 1;
    while (descriptor[next] == '[') ++next;
    if (descriptor[next] == 'L') next = descriptor.find(';', next);
  }
  return {slots, basic_type_of(descriptor.substr(next + 1))};
}

std::string_view package_part(std::string_view class_name) {
  const size_t slash = class_name.rfind('/');
  return class_name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view element_class_name(std::string_view field_descriptor) {
  const std::string_view element = field_descriptor.substr(field_descriptor.find_first_not_of('['));
  return element[0] == 'L' ? element.substr(1, element.size() - 2) : std::string_view();
}

std::string with_dots(std::string_view internal_name) { return replaced(internal_name, '/', '.'); }

std::string with_slashes(std::string_view binary_name) { return replaced(binary_name, '.', '/'); }

std::string source_type_name(std::string_view descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  const BasicType element = basic_type_of(descriptor.substr(dimensions));
  std::string name = element == BasicType::Reference ? with_dots(element_class_name(descriptor)) : keyword_of(element);
  for (size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

std::string source_method_name(std::string_view holder, std::string_view name, std::string_view descriptor) {
  std::string text = source_type_name(return_descriptor(descriptor));
  text.append(" ").append(holder).append(holder.empty() ? "" : ".").append(name).append("(");
  const char* separator = "";
  for (const std::string_view parameter : Parameters(descriptor)) {
    text.append(separator).append(source_type_name(parameter));
    separator = ", ";
  }
  return text + ")";
}

}  // namespace dewar
