// java.lang.ref: what a trace does about referents that it has not otherwise reached.
#pragma once

#include <functional>
#include <vector>

#include "object/class.h"

namespace dewar::gc {

// References for the library's handler thread to enqueue, linked through Reference.discovered. Only a collection adds
// to it, so a managed thread may take it with no lock.
inline Ref<> pending_references;

// Soft referents are kept while they have been used recently, for longer the more of the heap is free.
struct SoftReferencePolicy {
  static SoftReferencePolicy clearing_all() { return {-1}; }
  static SoftReferencePolicy for_free_bytes(size_t bytes);

  // Whether the referent is to be traced like any other field.
  bool holds_strongly(Ref<> reference, ClassKind kind) const;

  i64 max_idle_millis;
};

// SoftReference.get stamps the reference with this clock, which ticks at collections.
void set_soft_reference_clock(i64 millis);

// What processing needs of a trace that has reached everything strongly reachable.
class ReferenceTrace {
 public:
  // The references found since the last call, whose referents were not traced.
  virtual std::vector<Ref<>> take_discovered() = 0;
  // Where the object is now, or null if it has not been reached.
  virtual Ref<> survivor_of(Ref<> object) = 0;
  // Traces from these references' referents.
  virtual void revive_referents(const std::vector<Ref<>>& references) = 0;

 protected:
  ~ReferenceTrace() = default;
};

// Clears or revives referents, strongest kind first, and then clears the weak roots.
void process_references(ReferenceTrace& trace, bool young_only);

}  // namespace dewar::gc
