#include "gc/compact.h"

#include <cstring>
#include <span>

#include "gc/object_starts.h"
#include "gc/roots.h"
#include "gc/space.h"
#include "gc/workers.h"

namespace dewar::gc {
namespace {

constexpr size_t kDenseBytes = kBlockSize - kBlockSize / 16;
// Each lane ends in a partly filled block, so a lane must be long to be worth having.
constexpr size_t kLeastBlocksInLane = 16;
constexpr size_t kBlocksInTask = 8;

class Compaction {
 public:
  explicit Compaction(Liveness& liveness)
      : liveness_(liveness),
        marks_(liveness.marks),
        destinations_(space.pool.high_water()),
        is_moving_(space.pool.high_water()) {}

  void run(bool thorough) {
    classify_blocks(thorough);
    // A lane is a series of blocks that slides into itself, so lanes do not depend on one another.
    const size_t lanes = thorough ? 1 : std::clamp<size_t>(moving_.size() / kLeastBlocksInLane, 1, worker_count());
    const auto lane = [&](size_t index) {
      const size_t first = moving_.size() * index / lanes;
      return std::span(moving_).subspan(first, moving_.size() * (index + 1) / lanes - first);
    };
    parallel_for(lanes, [&](size_t index) { plan(lane(index)); });

    VisitorOf update_root([this](Ref<>& slot) { update(slot); });
    visit_strong_roots(update_root, false);
    visit_weak_roots(update_root, false);
    parallel_for(lanes + (staying_.size() + kBlocksInTask - 1) / kBlocksInTask, [&](size_t index) {
      if (index < lanes) return slide(lane(index));
      const std::span rest = std::span(staying_).subspan((index - lanes) * kBlocksInTask);
      for (const BlockIndex block : rest.first(std::min(rest.size(), kBlocksInTask))) update_in_place(block);
    });

    space.unfilled_old_blocks.clear();
    for (const BlockIndex block : moving_) {
      if (blocks[block].used == 0) space.pool.release(block);
      if (blocks[block].used > 0 && blocks[block].used < kDenseBytes) space.close_old_block(block);
    }
  }

 private:
  void classify_blocks(bool thorough) {
    std::vector<bool> is_pinned(is_moving_.size());
    for (const Ref<> object : space.pinned) is_pinned[block_of(object)] = true;
    space.pool.for_each_used([&](BlockIndex block, BlockKind kind) {
      const u32 live_bytes = liveness_.bytes_in_block[block];
      if (is_large_head(kind) ? !marks_.test(object_at(start_of(block))) : live_bytes == 0)
        return space.pool.release(block);
      set_kind(block, is_large_head(kind) ? BlockKind::LargeOld : BlockKind::Old);
      clear_cards(block, blocks[block].run_length);
      is_moving_[block] = !is_large_head(kind) && !is_pinned[block] && (thorough || live_bytes < kDenseBytes);
      (is_moving_[block] != 0 ? moving_ : staying_).push_back(block);
    });
  }

  // Calls `action(object, type, size)` in address order. It may overwrite the object.
  template <typename Action>
  [[gnu::always_inline]] void for_each_live(BlockIndex block, Action action) {
    u8* const end = start_of(block + 1);
    for (u8* next = marks_.find(start_of(block), end); next < end;) {
      const Ref<> object = object_at(next);
      const Class& type = object->type();
      const size_t size = size_of(object, type);
      action(object, type, size);
      next = marks_.find(next + size, end);
    }
  }

  // Marks every word of the lane's live objects, and chooses where each card's objects go.
  void plan(std::span<const BlockIndex> lane) {
    for (const BlockIndex block : lane) blocks[block].used = 0;
    const BlockIndex* target = lane.data();
    Ref<> first_on_card;
    size_t bytes_on_card = 0;
    const auto place_card = [&] {
      if (bytes_on_card == 0) return;
      if (blocks[*target].used + bytes_on_card > kBlockSize) target++;
      const Ref<> destination = object_at(start_of(*target) + blocks[*target].used);
      destinations_[WordBitmap::card_index(first_on_card)] = destination.bits() - live_before(first_on_card);
      blocks[*target].used += std::exchange(bytes_on_card, 0);
    };
    for (const BlockIndex block : lane) {
      for_each_live(block, [&](Ref<> object, const Class& /*type*/, size_t size) {
        if (WordBitmap::card_index(object) != WordBitmap::card_index(first_on_card)) {
          place_card();
          first_on_card = object;
        }
        bytes_on_card += size;
        marks_.set_range(object, size);
      });
    }
    place_card();
  }

  // In the units of a reference.
  ReferenceBits live_before(Ref<> object) const {
    return marks_.count_before(object) * (kObjectAlignment >> kReferenceShift);
  }

  Ref<> destination_of(Ref<> object) const {
    return Ref<>::from_bits(destinations_[WordBitmap::card_index(object)] + live_before(object));
  }

  [[gnu::always_inline]] void update(Ref<>& slot) const {
    if (is_moving_[block_of(slot)] != 0) slot = destination_of(slot);
  }

  [[gnu::always_inline]] void update_fields(Ref<> object, const Class& type) const {
    const auto action = [this](Ref<>& slot) __attribute__((always_inline)) { update(slot); };
    for_each_slot(object, type, WholeObject{}, action, action);
  }

  void slide(std::span<const BlockIndex> lane) {
    for (const BlockIndex block : lane) {
      for_each_live(block, [&](Ref<> object, const Class& type, size_t size) {
        update_fields(object, type);
        u8* const to = address_of(destination_of(object));
        if (to != address_of(object)) std::memmove(to, address_of(object), size);
        record_object(to, size);
      });
    }
  }

  // Dead objects become holes, since their references are no longer kept up.
  void update_in_place(BlockIndex block) {
    u8* top = start_of(block);
    if (kind_of(block) == BlockKind::LargeOld) return update_fields(object_at(top), object_at(top)->type());
    for_each_live(block, [&](Ref<> object, const Class& type, size_t size) {
      update_fields(object, type);
      record_hole(top, address_of(object) - top);
      record_object(address_of(object), size);
      top = address_of(object) + size;
    });
    blocks[block].used = top - start_of(block);
  }

  Liveness& liveness_;
  WordBitmap& marks_;
  CardMap<ReferenceBits> destinations_;
  std::vector<u8> is_moving_;
  std::vector<BlockIndex> moving_;
  std::vector<BlockIndex> staying_;
};

}  // namespace

void compact(Liveness& liveness, bool thorough) { Compaction(liveness).run(thorough); }

}  // namespace dewar::gc
