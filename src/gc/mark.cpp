#include "gc/mark.h"

#include "gc/space.h"
#include "gc/trace.h"

namespace dewar::gc {
namespace {

class Marker : public TraceWorker<Marker> {
 public:
  explicit Marker(Liveness& liveness) : bytes_in_block(liveness.bytes_in_block.size()), marks_(liveness.marks) {}

  bool is_wanted(Ref<> object) const { return object && !marks_.test(object); }

  [[gnu::always_inline]] void reach(Ref<> object) {
    if (!(is_parallel_ ? marks_.set_atomically(object) : marks_.set(object))) return;
    const Class& type = object->type();
    type.note_use();
    bytes_in_block[block_of(object)] += size_of(object, type);
    if (may_hold_references(type)) push(object);
  }
  void reach_field(Ref<> object) { reach(object); }

  Ref<> survivor_of(Ref<> object) const { return marks_.test(object) ? object : nullptr; }

  std::vector<u32> bytes_in_block;

 private:
  WordBitmap& marks_;
};

}  // namespace

void mark(Liveness& liveness, SoftReferencePolicy soft_policy) {
  Trace<Marker> trace(soft_policy, liveness);
  for (Ref<> object : space.pinned) trace.leader().reach_root(object);
  trace.run(false);
  for (const Marker& marker : trace.workers()) {
    for (size_t block = 0; block < marker.bytes_in_block.size(); block++)
      liveness.bytes_in_block[block] += marker.bytes_in_block[block];
  }
}

}  // namespace dewar::gc
