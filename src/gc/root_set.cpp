#include "gc/root_set.h"

#include <bit>
#include <mutex>
#include <set>
#include <vector>

#include "base/address.h"
#include "gc/blocks.h"
#include "gc/references.h"
#include "gc/roots.h"

namespace dewar {
namespace {

// Aligned to its size, so that a slot's address leads to it.
constexpr size_t kChunkSize = 64 * sizeof(Ref<>);
struct alignas(kChunkSize) Chunk {
  static constexpr u32 kCapacity = 60;
  static constexpr u64 kAllUsed = (u64{1} << kCapacity) - 1;

  static Chunk* of(const Ref<>* slot) {
    return reinterpret_cast<Chunk*>(const_cast<Ref<>*>(slot) - bits_of_pointer(slot) % kChunkSize / sizeof(Ref<>));
  }
  u64 bit_of(const Ref<>* slot) const { return u64{1} << (slot - slots); }

  // Says whether any slot is young afterwards.
  bool visit(RootVisitor& visitor) {
    has_young = false;
    for (Ref<>& slot : slots) {
      if (slot) visitor.visit(slot);
      has_young |= is_young(slot);
    }
    return has_young;
  }

  Ref<> slots[kCapacity];
  u64 used = 0;
  bool has_young = false;
};
static_assert(sizeof(Chunk) == kChunkSize);

struct Chunks {
  void visit(RootVisitor& visitor, bool young_only) {
    if (!young_only) young.assign(all.begin(), all.end());
    std::erase_if(young, [&](Chunk* chunk) { return !chunk->visit(visitor); });
  }

  mutable std::mutex lock;
  std::set<Chunk*> all;
  std::vector<Chunk*> with_room;
  std::vector<Chunk*> young;
};

struct Registry {
  std::set<Chunks*>& sets(RootSet::Strength strength) { return by_strength[static_cast<u8>(strength)]; }

  std::mutex lock;
  std::set<Chunks*> by_strength[3];
  std::vector<RootSource*> sources;
};

// Root sets may be static objects themselves.
Registry& registry() {
  [[clang::no_destroy]] static Registry instance;
  return instance;
}

}  // namespace

struct RootSet::Storage : Chunks {
  Strength strength;
};

RootSet::RootSet(Strength strength) : storage_(std::make_unique<Storage>()) {
  storage_->strength = strength;
  const std::lock_guard guard(registry().lock);
  registry().sets(strength).insert(storage_.get());
}

RootSet::~RootSet() {
  const std::lock_guard guard(registry().lock);
  registry().sets(storage_->strength).erase(storage_.get());
  for (const Chunk* chunk : storage_->all) delete chunk;
}

Ref<>* RootSet::add(Ref<> object) {
  const std::lock_guard guard(storage_->lock);
  if (storage_->with_room.empty()) storage_->with_room.push_back(*storage_->all.insert(new Chunk()).first);
  Chunk* chunk = storage_->with_room.back();
  Ref<>* slot = &chunk->slots[std::countr_one(chunk->used)];
  *slot = object;
  chunk->used |= chunk->bit_of(slot);
  if (chunk->used == Chunk::kAllUsed) storage_->with_room.pop_back();
  if (is_young(object) && !std::exchange(chunk->has_young, true)) storage_->young.push_back(chunk);
  return slot;
}

void RootSet::remove(Ref<>* slot) {
  const std::lock_guard guard(storage_->lock);
  Chunk* chunk = Chunk::of(slot);
  if (chunk->used == Chunk::kAllUsed) storage_->with_room.push_back(chunk);
  chunk->used &= ~chunk->bit_of(slot);
  *slot = nullptr;
}

bool RootSet::contains(const Ref<>* slot) const {
  const std::lock_guard guard(storage_->lock);
  Chunk* chunk = Chunk::of(slot);
  return storage_->all.contains(chunk) && (chunk->used & chunk->bit_of(slot)) != 0;
}

void RootSet::visit(RootVisitor& visitor) { storage_->visit(visitor, false); }

void set_conditional_roots(ConditionalRoots& roots) { gc::conditional_roots = &roots; }

void register_root_source(RootSource& source) {
  const std::lock_guard guard(registry().lock);
  registry().sources.push_back(&source);
}

bool is_young(Ref<> object) { return gc::is_young(gc::kind_of(object)); }

void gc::visit_strong_roots(RootVisitor& visitor, bool young_only, bool is_marking) {
  const std::lock_guard guard(registry().lock);
  for (RootSource* source : registry().sources) source->visit_roots(visitor, young_only);
  for (Chunks* set : registry().sets(RootSet::Strength::Strong)) set->visit(visitor, young_only);
  if (!is_marking) {
    for (Chunks* set : registry().sets(RootSet::Strength::Conditional)) set->visit(visitor, young_only);
  }
  visitor.visit(pending_references);
}

void gc::visit_weak_roots(RootVisitor& visitor, bool young_only) {
  const std::lock_guard guard(registry().lock);
  for (Chunks* set : registry().sets(RootSet::Strength::Weak)) set->visit(visitor, young_only);
}

}  // namespace dewar
