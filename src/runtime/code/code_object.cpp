#include "runtime/code/code_object.h"

#include <cstring>

namespace dewar {
namespace {

constexpr size_t kSectionAlignment = 4;

struct Prefix {
  CodeHeader header;
#define SECTION(name, element) u32 name;
  DEWAR_CODE_SECTIONS(SECTION)  // The number of elements in each.
#undef SECTION
};

template <typename T>
size_t padded_size(size_t count) {
  return align_up(count * sizeof(T), kSectionAlignment);
}

template <typename T>
bool take_section(std::span<const u8>& rest, u32 count, std::span<const T>& section) {
  if (padded_size<T>(count) > rest.size()) return false;
  section = {reinterpret_cast<const T*>(rest.data()), count};
  rest = rest.subspan(padded_size<T>(count));
  return true;
}

}  // namespace

std::vector<u8> CodeSections::serialize() const {
  Prefix prefix{header};
  size_t size = sizeof prefix;
#define SECTION(name, element) \
  prefix.name = (name).size(); \
  size += padded_size<element>(prefix.name);
  DEWAR_CODE_SECTIONS(SECTION)
#undef SECTION

  std::vector<u8> bytes(size);
  std::memcpy(bytes.data(), &prefix, sizeof prefix);
  u8* next = bytes.data() + sizeof prefix;
#define SECTION(name, element)                                                                  \
  std::copy_n(reinterpret_cast<const u8*>((name).data()), prefix.name * sizeof(element), next); \
  next += padded_size<element>(prefix.name);
  DEWAR_CODE_SECTIONS(SECTION)
#undef SECTION
  return bytes;
}

bool CodeObject::parse(std::span<const u8> bytes) {
  Prefix prefix;
  if (bytes.size() < sizeof prefix) return false;
  std::memcpy(&prefix, bytes.data(), sizeof prefix);
  header = prefix.header;
  std::span<const u8> rest = bytes.subspan(sizeof prefix);
#define SECTION(name, element) take_section(rest, prefix.name, name) &&
  return DEWAR_CODE_SECTIONS(SECTION) rest.empty();
#undef SECTION
}

}  // namespace dewar
