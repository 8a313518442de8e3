// The collector's side of gc/root_set.h. The world is stopped.
#pragma once

#include "gc/root_set.h"

namespace dewar::gc {

inline ConditionalRoots* conditional_roots = nullptr;

// Marking leaves out the conditional sets.
void visit_strong_roots(RootVisitor& visitor, bool young_only, bool is_marking = false);
void visit_weak_roots(RootVisitor& visitor, bool young_only);

template <typename Action>
class VisitorOf final : public RootVisitor {
 public:
  explicit VisitorOf(Action action) : action_(action) {}
  void visit(Ref<>& slot) override { action_(slot); }

 private:
  Action action_;
};

}  // namespace dewar::gc
