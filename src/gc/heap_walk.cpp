#include "gc/heap_walk.h"

#include "gc/heap_map.h"
#include "gc/object_scan.h"
#include "gc/roots.h"
#include "gc/space.h"

namespace dewar::gc {

void walk_references(const std::function<void(Ref<>, Ref<>&)>& action) {
  WordBitmap seen(space.pool.high_water());
  std::vector<Ref<>> unscanned;
  Ref<> holder;
  const auto follow = [&](Ref<>& slot) {
    if (!slot) return;
    action(holder, slot);
    if (seen.set(slot)) unscanned.push_back(slot);
  };
  VisitorOf follow_root(follow);
  visit_strong_roots(follow_root, false);
  visit_weak_roots(follow_root, false);
  while (!unscanned.empty()) {
    holder = unscanned.back();
    unscanned.pop_back();
    for_each_slot(holder, holder->type(), WholeObject{}, follow, follow);
  }
}

}  // namespace dewar::gc
