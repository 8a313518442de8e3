#include "gc/mark.h"

#include "gc/space.h"
#include "gc/trace.h"

namespace dewar::gc {
namespace {

class Marker : public TraceWorker<Marker> {
 public:
  // Marking touches only the bitmap, so an object's first cache miss comes when it is scanned.
  static constexpr u32 kPrefetchDistance = 8;

  explicit Marker(Liveness& liveness) : bytes_in_block(liveness.bytes_in_block.size()), marks_(liveness.marks) {}

  void reach_root(Ref<>& slot) { reach_field(slot); }

  [[gnu::always_inline]] void reach_field(Ref<>& slot) {
    const Ref<> object = slot;
    if (!object || marks_.test(object)) return;
    if (!is_parallel_) {
      marks_.set(object);
    } else if (!marks_.set_atomically(object)) {
      return;
    }
    push(object);
  }

  void before_scan(Ref<> object, const Class& type) { bytes_in_block[block_of(object)] += size_of(object, type); }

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
