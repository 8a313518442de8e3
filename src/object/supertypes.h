// The tables that make a subtype test a few loads, and ways to enumerate supertypes.
#pragma once

#include <ranges>
#include <vector>

#include "object/class.h"
#include "object/metadata_arena.h"

namespace dewar {

// Sets depth, display and the secondary supers from `kind`, `access`, `super` and `interfaces`.
void record_supertypes(Class& type, MetadataArena& arena);

// Every interface that `type` is a subtype of, itself included, in no particular order.
inline auto all_interfaces_of(const Class& type) {
  return std::span(type.secondary_supers, type.secondary_mask + 1) |
         std::views::filter([](ClassId id) { return id != 0 && class_with_id(id).is_interface(); }) |
         std::views::transform(class_with_id);
}

enum class Order : u8 { SubtypesFirst, SupertypesFirst };

// The interfaces reached without going through a superclass, each once: depth first and in the order of declaration.
std::vector<Class*> superinterfaces_in_order(const Class& type, Order order);

}  // namespace dewar
