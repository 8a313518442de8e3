#include "object/supertypes.h"

#include <bit>
#include <unordered_set>

namespace dewar {
namespace {

void append_secondary_supers(const Class& type, std::vector<ClassId>& ids) {
  for (const ClassId id : std::span(type.secondary_supers, type.secondary_mask + 1)) {
    if (id != 0) ids.push_back(id);
  }
}

void record_secondary_supers(Class& type, MetadataArena& arena) {
  const bool lists_itself = !type.is_primary() && !type.is_array();
  const auto is_inherited = [&](const Class* interface) { return type.super->is_subtype_of(*interface); };
  if (!lists_itself && type.super != nullptr && std::ranges::all_of(type.interfaces, is_inherited)) {
    type.secondary_supers = type.super->secondary_supers;
    type.secondary_mask = type.super->secondary_mask;
    return;
  }

  std::vector<ClassId> ids;
  if (lists_itself) ids.push_back(type.id());
  if (type.super != nullptr) append_secondary_supers(*type.super, ids);
  for (const Class* interface : type.interfaces) append_secondary_supers(*interface, ids);
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());

  // Mostly empty, so that most tests end at their first probe.
  const std::span table = arena.make_array<ClassId>(std::bit_ceil(ids.size() * 3));
  type.secondary_supers = table.data();
  type.secondary_mask = table.size() - 1;
  for (const ClassId id : ids) {
    u32 slot = Class::secondary_hash(id) & type.secondary_mask;
    while (table[slot] != 0) slot = (slot + 1) & type.secondary_mask;
    table[slot] = id;
  }
}

}  // namespace

void record_supertypes(Class& type, MetadataArena& arena) {
  if (type.super != nullptr) std::ranges::copy(type.super->display, type.display);
  const u32 depth = type.super != nullptr ? type.super->depth + 1 : 0;
  const bool is_plain_class = !type.is_interface() && !type.is_array() && !type.is_primitive();
  type.depth = is_plain_class ? std::min(depth, Class::kDisplayDepth) : Class::kDisplayDepth;
  if (type.is_primary()) type.display[type.depth] = type.id();
  record_secondary_supers(type, arena);
}

bool Class::is_secondary_subtype_of(const Class& other) const {
  if (other.is_array()) return kind == ClassKind::ObjectArray && component->is_subtype_of(*other.component);
  const ClassId wanted = other.id();
  for (u32 slot = secondary_hash(wanted);; ++slot) {
    const ClassId found = secondary_supers[slot & secondary_mask];
    if (found == wanted) return true;
    if (found == 0) return false;
  }
}

std::vector<Class*> superinterfaces_in_order(const Class& type, Order order) {
  struct Visit {
    Class* interface;
    bool is_finished;
  };
  std::vector<Class*> result;
  std::vector<Visit> pending;
  std::unordered_set<const Class*> seen;
  const auto push_interfaces_of = [&](const Class& subtype) {
    for (Class* interface : subtype.interfaces | std::views::reverse) pending.push_back({interface, false});
  };

  push_interfaces_of(type);
  while (!pending.empty()) {
    const auto [interface, is_finished] = pending.back();
    pending.pop_back();
    if (!is_finished && !seen.insert(interface).second) continue;
    if (is_finished == (order == Order::SupertypesFirst)) result.push_back(interface);
    if (is_finished) continue;
    pending.push_back({interface, true});
    push_interfaces_of(*interface);
  }
  return result;
}

}  // namespace dewar
