#include "gc/verify.h"

#include "gc/heap_map.h"
#include "gc/heap_walk.h"
#include "gc/object_starts.h"
#include "gc/space.h"

namespace dewar::gc {
namespace {

class Verifier {
 public:
  explicit Verifier(const char* when) : when_(when), old_starts_(space.pool.high_water()) {}

  void run() {
    space.pool.for_each_used([this](BlockIndex block, BlockKind kind) {
      if (kind == BlockKind::Old) walk_old_block(block);
    });
    walk_references([this](Ref<> holder, Ref<>& slot) { check(holder, slot); });
  }

 private:
  void walk_old_block(BlockIndex block) {
    u8* const start = start_of(block);
    for_each_object_in({start, start + blocks[block].used}, [&](Ref<> object, const Class& type) {
      old_starts_.set(object);
      const size_t offset = address_of(object) - heap_base;
      for (size_t at = align_up(offset, kCardSize); at < offset + size_of(object, type); at += kCardSize) {
        if (start + object_starts[at / kCardSize] * kObjectAlignment != address_of(object))
          fatal("heap verification %s: the start table misses object %#x", when_, object.bits());
      }
    });
  }

  // Null if it is fine.
  const char* fault_of(Ref<> object) const {
    const BlockKind kind = kind_of(object);
    if (kind == BlockKind::Free || is_condemned(kind)) return "is in a free block";
    if (kind == BlockKind::LargeTail || (is_large_head(kind) && address_of(object) != start_of(block_of(object))) ||
        (kind == BlockKind::Old && !old_starts_.test(object)))
      return "is not the start of an object";
    const u32 status = object->status.load();
    if ((status & ~(header::kClassMask | header::kAgeMask | header::kLockMask)) != 0 || object->class_id() == 0 ||
        object->type().name == nullptr)
      return "has no valid header";
    return nullptr;
  }

  void check(Ref<> holder, Ref<>& slot) {
    const Ref<> object = slot;
    const char* fault = fault_of(object);
    if (holder && !is_young(kind_of(holder)) && is_young(kind_of(object)) && *card_of(&slot) != kDirtyCard)
      fault = "is young, but the card is clean";
    if (fault != nullptr && !holder)
      fatal("heap verification %s: %#x, in the root at %p, %s", when_, object.bits(), static_cast<void*>(&slot), fault);
    if (fault != nullptr)
      fatal("heap verification %s: %#x, at offset %td of a %s, %s", when_, object.bits(),
            reinterpret_cast<u8*>(&slot) - address_of(holder), holder->type().name->c_str(), fault);
  }

  const char* when_;
  WordBitmap old_starts_;
};

}  // namespace

void verify_heap(const char* when) { Verifier(when).run(); }

}  // namespace dewar::gc
