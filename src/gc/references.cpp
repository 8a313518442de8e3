#include "gc/references.h"

#include <utility>

#include "base/flags.h"
#include "gc/roots.h"
#include "object/library.h"

namespace dewar::gc {
namespace {

i64 soft_reference_clock = 0;

void make_pending(Ref<> reference) {
  lib::Reference_discovered.set(reference, std::exchange(pending_references, reference));
}

void update_or_clear(ReferenceTrace& trace, Ref<> reference) {
  const Ref<> referent = trace.survivor_of(lib::Reference_referent.get(reference));
  lib::Reference_referent.set(reference, referent);
  if (!referent) make_pending(reference);
}

}  // namespace

SoftReferencePolicy SoftReferencePolicy::for_free_bytes(size_t bytes) {
  return {static_cast<i64>(bytes / kMiB) * flags::SoftRefLRUPolicyMSPerMB};
}

bool SoftReferencePolicy::holds_strongly(Ref<> reference, ClassKind kind) const {
  if (kind == ClassKind::SoftReference)
    return soft_reference_clock - lib::SoftReference_timestamp.get(reference) <= max_idle_millis;
  // A final reference keeps its referent once it has been made pending, which `next` records.
  return kind == ClassKind::FinalReference && lib::Reference_next.get(reference);
}

void set_soft_reference_clock(i64 millis) {
  soft_reference_clock = millis;
  if (lib::SoftReference != nullptr) lib::SoftReference_clock.set(lib::SoftReference->mirror(), millis);
}

void process_references(ReferenceTrace& trace, bool young_only) {
  std::vector<Ref<>> phantoms;
  // Reviving finalisable objects may discover more references.
  for (auto discovered = trace.take_discovered(); !discovered.empty(); discovered = trace.take_discovered()) {
    std::vector<Ref<>> finalizable;
    for (const Ref<> reference : discovered) {
      const ClassKind kind = reference->type().kind;
      if (kind == ClassKind::PhantomReference) {
        phantoms.push_back(reference);
      } else if (kind == ClassKind::FinalReference && !trace.survivor_of(lib::Reference_referent.get(reference))) {
        finalizable.push_back(reference);
      } else {
        update_or_clear(trace, reference);
      }
    }
    trace.revive_referents(finalizable);
    for (const Ref<> reference : finalizable) {
      lib::Reference_next.set(reference, reference);
      make_pending(reference);
    }
  }
  for (const Ref<> reference : phantoms) update_or_clear(trace, reference);

  VisitorOf update_or_clear_root([&](Ref<>& slot) { slot = trace.survivor_of(slot); });
  visit_weak_roots(update_or_clear_root, young_only);
}

}  // namespace dewar::gc
