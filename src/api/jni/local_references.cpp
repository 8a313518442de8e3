#include "api/jni/local_references.h"

#include <algorithm>
#include <ranges>

namespace dewar {

Ref<>* LocalReferences::add_to_large_frame(Ref<> object) {
  if (free_slots_.size() == frame_.first_free_slot) {
    for (Ref<>& slot : slots_ | std::views::drop(frame_.first_slot))
      if (!slot) free_slots_.push_back(&slot);

    // A sweep must free half of the frame to pay for itself. Otherwise the frame doubles before the next.
    const size_t frame_size = slots_.size() - frame_.first_slot;
    if (free_slots_.size() - frame_.first_free_slot < frame_size / 2) {
      free_slots_.resize(frame_.first_free_slot);
      frame_.next_sweep += frame_size;
      return &slots_.emplace_back(object);
    }
  }
  Ref<>* slot = free_slots_.back();
  free_slots_.pop_back();
  *slot = object;
  return slot;
}

bool LocalReferences::contains(const Ref<>* slot) const {
  return std::ranges::any_of(slots_, [&](const Ref<>& candidate) { return &candidate == slot; });
}

void LocalReferences::visit(RootVisitor& visitor) {
  for (Ref<>& slot : slots_) visitor.visit(slot);
}

}  // namespace dewar
