// Finds a class's own field or method by name and descriptor. A few members are searched in order; more get an
// open-addressed table of their positions.
#pragma once

#include <bit>

#include "object/member.h"
#include "object/metadata_arena.h"

namespace dewar {

template <typename T>
class MemberIndex {
 public:
  MemberIndex() = default;
  MemberIndex(std::span<T> members, MetadataArena& arena) {
    if (members.size() <= kMostWithoutTable) return;
    table_ = arena.make_array<u16>(capacity_for(members)).data();
    const size_t mask = capacity_for(members) - 1;
    for (size_t position = 0; position < members.size(); ++position) {
      size_t slot = hash(members[position].name, members[position].descriptor) & mask;
      while (table_[slot] != 0) slot = (slot + 1) & mask;
      table_[slot] = position + 1;
    }
  }

  // `members` are those that the index was made from.
  T* find(std::span<T> members, const Symbol* name, const Symbol* descriptor) const {
    const auto matches = [&](const T& member) { return member.name == name && member.descriptor == descriptor; };
    if (table_ == nullptr) {
      const auto found = std::ranges::find_if(members, matches);
      return found != members.end() ? &*found : nullptr;
    }
    const size_t mask = capacity_for(members) - 1;
    for (size_t slot = hash(name, descriptor) & mask; table_[slot] != 0; slot = (slot + 1) & mask) {
      if (T& member = members[table_[slot] - 1]; matches(member)) return &member;
    }
    return nullptr;
  }

 private:
  static constexpr size_t kMostWithoutTable = 6;

  static size_t capacity_for(std::span<T> members) { return std::bit_ceil(members.size() * 2); }
  static u32 hash(const Symbol* name, const Symbol* descriptor) { return name->hash() * 31 + descriptor->hash(); }

  u16* table_ = nullptr;  // Each is a position plus one, or 0 if empty.
};

}  // namespace dewar
