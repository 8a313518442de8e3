#include "gc/scavenge.h"

#include <cstring>

#include "base/check.h"
#include "gc/space.h"
#include "gc/tenuring.h"
#include "gc/trace.h"

namespace dewar::gc {
namespace {

// A large array of primitives costs nothing to keep young, and there a cheap collection can free it.
constexpr u8 kOldestLargeAge = 8;

// Short objects are copied in fixed pieces, which may run this far past their end.
constexpr size_t kCopyPiece = 32;
constexpr size_t kLongestShortObject = 8 * kCopyPiece;

// Both words at once. A forwarded header has its object's new reference in place of the hash.
std::atomic_ref<u64> header_of(Ref<> object) { return std::atomic_ref(*object->address_at<u64>(0)); }
bool is_forwarding(u64 header) { return (header & header::kForwarded) != 0; }
u64 forwarding_to(Ref<> copy) { return u64{copy.bits()} << 32 | header::kForwarded; }
Ref<> forwarded_by(u64 header) { return Ref<>::from_bits(header >> 32); }

void copy_words(u8* to, const u8* from, size_t size) {
  if (size > kLongestShortObject) [[unlikely]] {
    std::memcpy(to, from, size);
    return;
  }
  size_t offset = 0;
#pragma clang loop unroll(disable) vectorize(disable)
  do {
    __builtin_memcpy_inline(to + offset, from + offset, kCopyPiece);
    offset += kCopyPiece;
  } while (offset < size);
}

// The block that one worker is filling with copies.
struct CopyBuffer {
  bool fits(size_t size) const { return size + kCopyPiece <= static_cast<size_t>(end - top); }

  void open(BlockIndex fresh) {
    DEWAR_CHECK(fresh != kNoBlock);
    close();
    block = fresh;
    make_resident(block);
    top = start_of(block) + blocks[block].used;
    end = start_of(block) + kBlockSize;
  }
  void close() const {
    if (block != kNoBlock) blocks[block].used = top - start_of(block);
  }

  u8* top = nullptr;
  u8* end = nullptr;
  BlockIndex block = kNoBlock;
};

class Scavenger : public TraceWorker<Scavenger> {
 public:
  explicit Scavenger(size_t& survivor_blocks_left) : survivor_blocks_left_(survivor_blocks_left) {}

  static bool is_wanted(Ref<> object) { return is_young(kind_of(object)); }

  [[gnu::always_inline]] void reach(Ref<>& slot) {
    if (is_condemned(kind_of(slot))) slot = evacuate(slot);
  }

  // Cards of young blocks are ignored, so it does not matter whose field this is.
  [[gnu::always_inline]] void reach_field(Ref<>& slot) {
    reach(slot);
    if (is_young(kind_of(slot))) note_reference_store(&slot);
  }

  static Ref<> survivor_of(Ref<> object) {
    const BlockKind kind = kind_of(object);
    if (kind != BlockKind::Condemned) return kind == BlockKind::LargeCondemned ? nullptr : object;
    const u64 header = header_of(object).load(std::memory_order_acquire);
    return is_forwarding(header) ? forwarded_by(header) : nullptr;
  }

  void finish() const {
    survivors_.close();
    promoted_.close();
    space.close_old_block(promoted_.block);
  }

  Tenuring::Census copied{};

 private:
  [[gnu::always_inline]] Ref<> evacuate(Ref<> object) {
    u64 header = header_of(object).load(std::memory_order_acquire);
    if (is_forwarding(header)) return forwarded_by(header);
    const Class& type = class_with_id(header & header::kClassMask);
    const size_t size = size_of(object, type);
    if (size > kMaxSmallObjectSize) [[unlikely]]
      return keep_large(object, type);

    const u32 age = (header & header::kAgeMask) >> header::kAgeShift;
    const bool stays_young = age < promotion_age_ && (survivors_.fits(size) || open_survivor_block());
    CopyBuffer& buffer = stays_young ? survivors_ : promoted_;
    if (!buffer.fits(size)) [[unlikely]]
      open_old_block(size);
    u8* const to = buffer.top;
    const Ref<> copy = object_at(to);
    copy_words(to, address_of(object), size);
    *reinterpret_cast<u64*>(to) = header + (u64{stays_young} << header::kAgeShift);

    if (!is_parallel_) {
      header_of(object).store(forwarding_to(copy), std::memory_order_relaxed);
    } else if (!header_of(object).compare_exchange_strong(header, forwarding_to(copy), std::memory_order_acq_rel)) {
      return forwarded_by(header);
    }
    buffer.top = to + size;
    copied[age] += size;
    if (!stays_young) record_object(to, size);
    if (may_hold_references(type)) push(copy);
    return copy;
  }

  // An array of references is promoted at once, so that later collections scan only its dirty cards.
  [[gnu::noinline]] Ref<> keep_large(Ref<> object, const Class& type) {
    const BlockIndex block = block_of(object);
    const bool stays_young = !may_hold_references(type) && blocks[block].large_age < kOldestLargeAge;
    BlockKind unreached = BlockKind::LargeCondemned;
    if (block_kinds[block].compare_exchange_strong(unreached,
                                                   stays_young ? BlockKind::LargeYoung : BlockKind::LargeOld) &&
        may_hold_references(type))
      push(object);
    return object;
  }

  [[gnu::noinline]] bool open_survivor_block() {
    std::unique_lock guard(space.lock);
    if (survivor_blocks_left_ == 0) {
      promotion_age_ = 0;
      return false;
    }
    survivor_blocks_left_--;
    const BlockIndex block = space.pool.acquire(BlockKind::Young);
    guard.unlock();
    survivors_.open(block);
    return true;
  }

  [[gnu::noinline]] void open_old_block(size_t size) {
    std::unique_lock guard(space.lock);
    const BlockIndex block = space.open_old_block(size + kCopyPiece);
    guard.unlock();
    promoted_.open(block);
  }

  CopyBuffer survivors_;
  CopyBuffer promoted_;
  u32 promotion_age_ = space.tenuring.promotion_age();
  size_t& survivor_blocks_left_;
};

// Cleans the cards of a stretch of old memory, and queues what they covered. Scanning only ever dirties cards, so the
// workers need not agree on who owns one.
void take_dirty_cards(Scavenger& scavenger, u8* start, size_t size) {
  u8* const cards = card_of(start);
  const size_t count = (size + kCardSize - 1) / kCardSize;
  for (size_t card = 0; card < count;) {
    if (card % sizeof(u64) == 0 && *reinterpret_cast<u64*>(cards + card) == 0) {
      card += sizeof(u64);
    } else if (cards[card] == 0) {
      card++;
    } else {
      const size_t first = card;
      while (card < count && cards[card] != 0) cards[card++] = 0;
      scavenger.push_window({start + first * kCardSize, start + std::min(card * kCardSize, size)});
    }
  }
}

// Frames can only be read from the top, so a window at a time would take quadratic time.
void take_large_chunk(Scavenger& scavenger, BlockIndex block) {
  const Ref<> chunk = object_at(start_of(block));
  if (std::ranges::count(card_of(start_of(block)), card_of(start_of(block + blocks[block].run_length)), kDirtyCard) ==
      0)
    return;
  clear_cards(block, blocks[block].run_length);
  scavenger.push(chunk);
}

void prepare_block(Scavenger& scavenger, BlockIndex block, BlockKind kind) {
  const Ref<> first = object_at(start_of(block));
  if (kind == BlockKind::Young) {
    set_kind(block, BlockKind::Condemned);
  } else if (kind == BlockKind::Old) {
    take_dirty_cards(scavenger, start_of(block), blocks[block].used);
  } else if (kind == BlockKind::LargeYoung) {
    set_kind(block, BlockKind::LargeCondemned);
    blocks[block].large_age++;
    if (may_hold_references(first->type())) clear_cards(block, blocks[block].run_length);
  } else if (first->type().kind == ClassKind::StackChunk) {
    take_large_chunk(scavenger, block);
  } else if (may_hold_references(first->type())) {
    take_dirty_cards(scavenger, start_of(block), size_of(first, first->type()));
  }
}

// A pinned object is forwarded to itself. Its neighbours leave as usual, and its block stays young.
class PinnedObjects {
 public:
  explicit PinnedObjects(Scavenger& scavenger) {
    for (const Ref<> object : space.pinned) {
      if (kind_of(object) == BlockKind::Condemned && !is_forwarding(header_of(object)))
        entries_.push_back({object, header_of(object).exchange(forwarding_to(object))});
    }
    const auto reach = [&](Ref<>& slot) { scavenger.follow(slot); };
    for (const auto [object, header] : entries_)
      for_each_slot(object, class_with_id(header & header::kClassMask), WholeObject{}, reach, reach);
    for (Ref<> object : space.pinned) scavenger.reach_root(object);
  }

  void restore() const {
    for (const auto [object, header] : entries_) {
      header_of(object) = header;
      set_kind(block_of(object), BlockKind::Young);
    }
  }

 private:
  struct Entry {
    Ref<> object;
    u64 header;
  };
  std::vector<Entry> entries_;
};

}  // namespace

bool has_room_to_scavenge() {
  // Each block that is given up for a new one is at least about half full.
  return space.pool.free_count() >= 3 * (space.eden_blocks + space.survivor_blocks + worker_count());
}

void scavenge(SoftReferencePolicy soft_policy) {
  size_t survivor_blocks_left = blocks_for(space.sizing.survivor_limit());
  Trace<Scavenger> trace(soft_policy, survivor_blocks_left);
  space.pool.for_each_used([&](BlockIndex block, BlockKind kind) { prepare_block(trace.leader(), block, kind); });
  const PinnedObjects pinned(trace.leader());
  trace.run(true);
  pinned.restore();

  Tenuring::Census copied{};
  for (const Scavenger& scavenger : trace.workers()) {
    scavenger.finish();
    std::ranges::transform(copied, scavenger.copied, copied.begin(), std::plus());
  }
  space.tenuring.learn(copied, survivor_blocks_left == 0);
  space.pool.for_each_used([](BlockIndex block, BlockKind kind) {
    if (is_condemned(kind)) space.pool.release(block);
  });
}

}  // namespace dewar::gc
