// Where a block's values are when it starts, and the moves that put them there.
#include "base/check.h"
#include "jit/quick/register_allocator.h"

namespace dewar::jit {
namespace {

// Registers that a loop keeps for values that live within one iteration.
constexpr int kWorkingRegisters = 3;

}  // namespace

RegisterAllocator::Placement RegisterAllocator::placement_of_live_values(const Block& target) const {
  Placement placement;
  placement.reserve(std::popcount(occupied_) + slot_holders_.size() + target.phis.size());
  const auto add = [&](const Node& value) {
    if (liveness_.is_live_into(target, value)) placement.push_back({&value, places_[value.id]});
  };
  for (u64 mask = occupied_; mask != 0; mask &= mask - 1) add(*register_holders_[std::countr_zero(mask)]);
  for (const Node* holder : slot_holders_)
    if (holder != nullptr && !places_[holder->id].reg.is_valid()) add(*holder);
  return placement;
}

void RegisterAllocator::branch_to(const Block& successor) {
  entry_placements_[successor.id] = placement_of_live_values(successor);
}

// Gives the registers to the values that the loop uses, and does now any saving that it would do on each iteration.
void RegisterAllocator::prepare_for_loop(const Loop& loop) {
  const Block& header = *loop.header;
  float calls = 0;
  u32 end = 0;
  for (const Block* block : loop.blocks) {
    if (block->is_cold && !header.is_cold) continue;
    end = std::max(end, block->end()->id);
    for (const Node* node : block->nodes) calls += node->has(kCalls) ? block->frequency : 0;
  }
  const bool calls_often = calls > header.frequency / 2;
  Placement values = placement_of_live_values(header);
  const auto first_use = [&](const Placed& placed) { return liveness_.next_use(*placed.value, header.nodes[0]->id); };
  std::ranges::sort(values, {}, first_use);

  for (const u64 registers : {arch::kAllocatableGeneral, arch::kAllocatableFloat}) {
    int spare = std::popcount(registers) - kWorkingRegisters;
    for (const Node* phi : header.phis) spare -= registers_for(*phi) == registers ? 1 : 0;
    std::vector<const Node*> wanted;
    for (const Placed& placed : values) {
      const Node& value = *placed.value;
      if (registers_for(value) != registers) continue;
      const bool is_wanted = !calls_often && first_use(placed) <= end && spare-- > 0;
      if (is_wanted) wanted.push_back(&value);
      if (!is_wanted && placed.place.reg.is_valid()) evict(placed.place.reg);
    }
    for (const Node* value : wanted) {
      if (places_[value->id].reg.is_valid()) pinned_ |= places_[value->id].reg.bit();
    }
    for (const Node* value : wanted) {
      use(value);
      if (calls > 0 || spare < kWorkingRegisters) save(*value);
    }
  }
  pinned_ = 0;
}

void RegisterAllocator::place_phis(const Block& from, Placement& placement) {
  const Block& target = *from.successors[0];
  const u32 index = target.index_of_predecessor(&from);
  u64 taken = 0;
  for (const Placed& placed : placement) taken |= placed.place.reg.is_valid() ? placed.place.reg.bit() : 0;
  const size_t first_phi = placement.size();
  // First those that can stay where their input is.
  for (const Node* phi : target.phis) {
    const Node* input = phi->input(index);
    Register reg = input->is_blockless() ? Register{} : places_[input->id].reg;
    if (reg.is_valid() && (taken & reg.bit()) != 0) reg = {};
    taken |= reg.is_valid() ? reg.bit() : 0;
    placement.push_back({phi, {reg}});
  }
  std::vector<u16> slots;
  for (auto& [phi, place] : std::span(placement).subspan(first_phi)) {
    if (place.reg.is_valid()) continue;
    if (const u64 free = registers_for(*phi) & ~taken; free != 0) {
      const Register hint = hints_[phi->id].reg;
      const u64 unused = (free & ~occupied_) != 0 ? free & ~occupied_ : free;
      place.reg =
          hint.is_valid() && (free & hint.bit()) != 0 ? hint : Register{static_cast<u8>(std::countr_zero(unused))};
      taken |= place.reg.bit();
    } else {
      place.slot = slots.emplace_back(free_slot_for(*phi));
      slot_holders_[place.slot] = phi;
    }
  }
  for (const u16 slot : slots) slot_holders_[slot] = nullptr;
}

void RegisterAllocator::commit(const Block& target, Placement&& placement) {
  for (const auto& [value, place] : placement) {
    if (!place.reg.is_valid()) continue;
    hints_[value->id].reg = place.reg;
    if (value->op != Op::Phi || value->block != &target) continue;
    for (const Node* input : value->inputs)
      if (!input->is_blockless()) hints_[input->id].reg = place.reg;
  }
  entry_placements_[target.id] = std::move(placement);
}

void RegisterAllocator::plan_moves(const Block& from, const Placement& placement) {
  const Block& target = *from.successors[0];
  const u32 index = target.index_of_predecessor(&from);
  for (const auto& [value, place] : placement) {
    const Node& source = value->op == Op::Phi && value->block == &target ? *value->input(index) : *value;
    if (place.reg.is_valid()) plan_move(place.reg.code, source);
    if (place.slot != kNoSlot) plan_move(kFirstSlotLocation + place.slot, source);
  }
}

void RegisterAllocator::jump_from(const Block& from) {
  const Block& target = *from.successors[0];
  if (!entry_placements_[target.id]) {
    if (target.loop != nullptr && target.loop->header == &target) prepare_for_loop(*target.loop);
    Placement placement = placement_of_live_values(target);
    place_phis(from, placement);
    commit(target, std::move(placement));
  }
  plan_moves(from, *entry_placements_[target.id]);
  emit_moves();
}

bool RegisterAllocator::can_bypass(const Block& empty) {
  const Block& target = *empty.successors[0];
  if (entry_placements_[target.id]) {
    plan_moves(empty, *entry_placements_[target.id]);
    return std::exchange(moves_, {}).empty();
  }
  // This edge would fix the target's places, which only a likely one should.
  if ((target.loop != nullptr && target.loop->header == &target) || empty.frequency < target.frequency / 4)
    return false;
  Placement placement = placement_of_live_values(target);
  place_phis(empty, placement);
  plan_moves(empty, placement);
  if (!std::exchange(moves_, {}).empty()) return false;
  commit(target, std::move(placement));
  return true;
}

void RegisterAllocator::plan_move(u32 to, const Node& value) {
  if (value.is_blockless()) return moves_.push_back({to, kNoIndex, &value});
  const Place place = places_[value.id];
  DEWAR_CHECK(place.reg.is_valid() || place.slot != kNoSlot);
  if ((place.reg.is_valid() && to == place.reg.code) || to == kFirstSlotLocation + place.slot) return;
  moves_.push_back({to, place.reg.is_valid() ? place.reg.code : kFirstSlotLocation + place.slot, nullptr});
}

void RegisterAllocator::emit_moves() {
  // Constants read nothing, so they go last.
  const auto constants =
      std::partition(moves_.begin(), moves_.end(), [](const Move& move) { return move.constant == nullptr; });
  for (std::span<Move> pending(moves_.begin(), constants); !pending.empty();) {
    const auto ready = std::ranges::find_if(
        pending, [&](const Move& move) { return std::ranges::find(pending, move.to, &Move::from) == pending.end(); });
    if (ready == pending.end()) {
      // Only cycles remain.
      const u32 blocked = pending[0].to;
      emit_move({arch::kSecondTemporary.code, blocked, nullptr});
      for (Move& move : pending) move.from = move.from == blocked ? arch::kSecondTemporary.code : move.from;
      continue;
    }
    emit_move(*ready);
    *ready = pending[0];
    pending = pending.subspan(1);
  }
  std::for_each(constants, moves_.end(), [this](const Move& move) { emit_move(move); });
  moves_.clear();
}

void RegisterAllocator::emit_move(const Move& move) {
  const bool to_slot = move.to >= kFirstSlotLocation;
  Register reg = to_slot ? arch::kTemporary : Register{static_cast<u8>(move.to)};
  if (move.constant != nullptr) {
    materialize(reg, *move.constant);
  } else if (move.from >= kFirstSlotLocation) {
    assembler_.load(MachineType::I64, reg, address_of(move.from - kFirstSlotLocation));
  } else if (to_slot) {
    reg = {static_cast<u8>(move.from)};
  } else {
    assembler_.move(reg, {static_cast<u8>(move.from)});
  }
  if (to_slot) assembler_.store(MachineType::I64, address_of(move.to - kFirstSlotLocation), reg);
}

}  // namespace dewar::jit
