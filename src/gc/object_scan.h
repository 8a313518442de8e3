// The size of an object and the places of its references: the one description that every pass of the collector uses.
#pragma once

#include <algorithm>

#include "gc/blocks.h"
#include "gc/roots.h"
#include "object/library.h"

namespace dewar::gc {

inline bool is_reference_class(const Class& type) {
  return type.kind >= ClassKind::SoftReference && type.kind <= ClassKind::PhantomReference;
}

// These take the class apart from the object, whose header may be in use for forwarding.
inline size_t size_of(Ref<> object, const Class& type) {
  if (type.is_array()) return Array::size_for(type.element_size, object.as<Array>()->length);
  if (type.kind == ClassKind::Instance) [[likely]]
    return type.instance_size;
  if (type.kind == ClassKind::Mirror) return class_of_mirror(object).mirror_size;
  if (type.kind == ClassKind::StackChunk) return type.instance_size + lib::StackChunk_size.get(object) * sizeof(u64);
  return type.instance_size;
}

inline bool may_hold_references(const Class& type) {
  return type.kind == ClassKind::ObjectArray || !type.reference_fields.empty();
}

struct WholeObject {
  static void clip(Ref<>*& /*first*/, Ref<>*& /*last*/) {}
};

// Only the slots from `low` up to `high`.
struct Window {
  void clip(Ref<>*& first, Ref<>*& last) const {
    first = std::max(first, reinterpret_cast<Ref<>*>(low));
    last = std::min(last, reinterpret_cast<Ref<>*>(high));
  }

  u8* low;
  u8* high;
};

template <typename Bounds, typename Action>
[[gnu::noinline]] void for_each_parked_slot(Ref<> chunk, Bounds bounds, Action action) {
  VisitorOf visitor([&](Ref<>& slot) {
    Ref<>* first = &slot;
    Ref<>* last = first + 1;
    bounds.clip(first, last);
    if (first < last) action(slot);
  });
  if (lib::StackChunk_sp.get(chunk) != 0) visit_stack_chunk(chunk, visitor);
}

// Calls `strong(slot)` for each reference in the object, except that Reference.referent goes to `referent(slot)`.
template <typename Bounds, typename Strong, typename Referent>
[[gnu::always_inline]] inline void for_each_slot(Ref<> object, const Class& type, Bounds bounds, Strong strong,
                                                 Referent referent) {
  u8* const start = address_of(object);
  const auto visit_run = [&](ReferenceRun run, auto& action) __attribute__((always_inline)) {
    auto* slot = reinterpret_cast<Ref<>*>(start + run.offset);
    Ref<>* last = slot + run.count;
    bounds.clip(slot, last);
    for (; slot < last; slot++) action(*slot);
  };

  if (type.kind == ClassKind::ObjectArray) {
    visit_run({Array::elements_offset(kReferenceSize), static_cast<u32>(object.as<Array>()->length)}, strong);
    return;
  }
  for (const ReferenceRun run : type.reference_fields) visit_run(run, strong);
  if (type.kind == ClassKind::Instance) [[likely]]
    return;
  if (type.kind == ClassKind::Mirror) {
    visit_run(class_of_mirror(object).static_fields, strong);
  } else if (type.kind == ClassKind::StackChunk) {
    for_each_parked_slot(object, bounds, strong);
  } else if (is_reference_class(type)) {
    visit_run({lib::Reference_referent.offset, 1}, referent);
  }
}

}  // namespace dewar::gc
