#include "jit/quick/register_allocator.h"

#include "base/check.h"

namespace dewar::jit {
namespace {

constexpr u64 kArgumentMask = [] {
  u64 mask = 0;
  for (const Register reg : arch::kArgumentRegisters) mask |= reg.bit();
  return mask;
}();

Register lowest(u64 mask) { return {static_cast<u8>(std::countr_zero(mask))}; }

}  // namespace

RegisterAllocator::RegisterAllocator(Graph& graph, arch::Assembler& assembler, CodeWriter& code)
    : assembler_(assembler),
      code_(code),
      liveness_(graph),
      places_(graph.node_count),
      hints_(graph.node_count),
      entry_placements_(graph.blocks.size()) {
  entry_placements_[0].emplace();
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (!node->has(kCalls) || node->op == Op::CallRuntime) continue;
      for (u32 index = 1; index < node->inputs.size() && index <= std::size(arch::kArgumentRegisters); ++index) {
        const Node* argument = node->input(index);
        if (argument != nullptr && !argument->is_blockless() && !hints_[argument->id].reg.is_valid())
          hints_[argument->id].reg = arch::kArgumentRegisters[index - 1];
      }
    }
  }
}

void RegisterAllocator::begin_block(const Block& block) {
  for (u64 mask = occupied_; mask != 0; mask &= mask - 1) forget(*register_holders_[lowest(mask).code]);
  for (const Node* holder : slot_holders_)
    if (holder != nullptr) forget(*holder);
  for (const auto& [value, place] : *entry_placements_[block.id]) {
    if (place.reg.is_valid()) assign(*value, place.reg);
    places_[value->id].slot = place.slot;
    if (place.slot != kNoSlot) slot_holders_[place.slot] = value;
  }
  block_ = &block;
  liveness_.find_deaths(block, deaths_);
}

template <typename Visit>
void RegisterAllocator::for_each_dying(Visit visit) const {
  for (auto death = deaths_.rbegin(); death != deaths_.rend() && death->position == position_; ++death) visit(*death);
}

void RegisterAllocator::end_node() {
  for (; !deaths_.empty() && deaths_.back().position == position_; deaths_.pop_back()) forget(*deaths_.back().value);
  pinned_ = 0;
}

void RegisterAllocator::assign(const Node& value, Register reg) {
  places_[value.id].reg = reg;
  register_holders_[reg.code] = &value;
  occupied_ |= reg.bit();
}

void RegisterAllocator::free_register(Register reg) {
  places_[std::exchange(register_holders_[reg.code], nullptr)->id].reg = {};
  occupied_ &= ~reg.bit();
}

void RegisterAllocator::forget(const Node& value) {
  Place& place = places_[value.id];
  if (place.reg.is_valid()) free_register(place.reg);
  if (place.slot != kNoSlot) slot_holders_[std::exchange(place.slot, kNoSlot)] = nullptr;
}

// In a loop, a use earlier in the loop comes before any after it.
u32 RegisterAllocator::distance_to_use(const Node& value) const {
  const u32 next = liveness_.next_use(value, position_);
  const Loop* loop = block_->loop;
  if (loop == nullptr || (next != Liveness::kNever && next <= block_->end()->id)) return next - position_;
  u32 end = position_;
  for (const Block* latch : loop->header->predecessors)
    if (!latch->is_cold) end = std::max(end, latch->end()->id);
  const u32 start = loop->header->nodes[0]->id;
  const u32 earlier = liveness_.next_use(value, start);
  if (next <= end) return next - position_;
  return earlier < position_ ? end - position_ + earlier - start : next == Liveness::kNever ? next : next + end;
}

Register RegisterAllocator::take_register(const Node& value, Register preferred) {
  const u64 candidates = registers_for(value) & ~pinned_;
  const u64 free = candidates & ~occupied_;
  const Register hint = value.is_blockless() ? Register{} : hints_[value.id].reg;
  for (const Register reg : {hint, preferred})
    if (reg.is_valid() && (free & reg.bit()) != 0) return reg;
  if (free != 0) return lowest((free & ~kArgumentMask) != 0 ? free & ~kArgumentMask : free);

  Register victim;
  u64 best = 0;
  for (u64 mask = candidates; mask != 0; mask &= mask - 1) {
    const Node& holder = *register_holders_[lowest(mask).code];
    // One that is already saved costs no store.
    const u64 score = (u64{distance_to_use(holder)} + 1) * (places_[holder.id].slot != kNoSlot ? 2 : 1);
    if (score > best) victim = lowest(mask);
    best = std::max(best, score);
  }
  evict(victim);
  return victim;
}

// Keeping a value to one slot, and others out of it, spares moves between slots where paths meet.
u16 RegisterAllocator::free_slot_for(const Node& value) {
  u16& slot = hints_[value.id].slot;
  if (slot == kNoSlot || slot_holders_[slot] != nullptr) {
    for (slot = 0; slot < slot_holders_.size(); ++slot) {
      const Node* last = last_slot_holders_[slot];
      if (slot_holders_[slot] == nullptr && !places_[last->id].reg.is_valid()) break;
    }
  }
  if (slot == slot_holders_.size()) {
    slot_holders_.push_back(nullptr);
    last_slot_holders_.push_back(nullptr);
  }
  last_slot_holders_[slot] = &value;
  return slot;
}

void RegisterAllocator::save(const Node& value) {
  Place& place = places_[value.id];
  if (place.slot != kNoSlot) return;
  place.slot = free_slot_for(value);
  slot_holders_[place.slot] = &value;
  assembler_.store(MachineType::I64, address_of(place.slot), place.reg);
}

void RegisterAllocator::evict(Register reg) {
  save(*register_holders_[reg.code]);
  free_register(reg);
}

void RegisterAllocator::materialize(Register reg, const Node& constant) {
  if (constant.op == Op::Symbolic)
    return assembler_.load(machine_type_of(constant.type), reg, {.offset = slot_offset(code_.slot_for(constant))});
  assembler_.move_immediate(reg, constant.type == Type::I32 ? static_cast<u32>(constant.value) : constant.value);
}

Register RegisterAllocator::use(const Node* value) {
  Register reg = value->is_blockless() ? Register{} : places_[value->id].reg;
  if (!reg.is_valid()) {
    reg = take_register(*value, {});
    if (value->is_blockless()) {
      materialize(reg, *value);
    } else {
      DEWAR_CHECK(places_[value->id].slot != kNoSlot);
      assembler_.load(machine_type_of(value->type), reg, address_of(places_[value->id].slot));
      assign(*value, reg);
    }
  }
  pinned_ |= reg.bit();
  return reg;
}

Operand RegisterAllocator::use_or_immediate(const Node* value) {
  if (value->op == Op::Constant && !is_floating(value->type) && value->value == static_cast<i32>(value->value))
    return static_cast<i32>(value->value);
  return use(value);
}

Operand RegisterAllocator::use_anywhere(const Node* value) {
  if (value->op == Op::Symbolic) return Address{.offset = slot_offset(code_.slot_for(*value))};
  if (value->op != Op::Constant && !places_[value->id].reg.is_valid()) return address_of(places_[value->id].slot);
  return use_or_immediate(value);
}

void RegisterAllocator::release_inputs() {
  for_each_dying([this](const Liveness::Death& death) {
    if (const Register reg = places_[death.value->id].reg; reg.is_valid()) free_register(reg);
  });
  pinned_ &= occupied_;
}

Register RegisterAllocator::define(const Node& node, Register preferred) {
  const Register reg = take_register(node, preferred);
  assign(node, reg);
  return reg;
}

bool RegisterAllocator::is_used(const Node& node) const {
  bool dies_at_once = false;
  for_each_dying([&](const Liveness::Death& death) { dies_at_once |= death.value == &node; });
  return !dies_at_once;
}

PcDescriptor RegisterAllocator::describe(const Node& node, bool objects_may_move) {
  PcDescriptor descriptor = code_.describe(node, [this](const Node& value) {
    const Place place = places_[value.id];
    DEWAR_CHECK(place.reg.is_valid() || place.slot != kNoSlot);
    return place.slot != kNoSlot ? FrameValue{.where = FrameValue::Where::Stack, .payload = place.slot}
                                 : FrameValue{.where = FrameValue::Where::Register, .payload = place.reg.code};
  });
  if (!objects_may_move && !descriptor.has_virtual_objects) return descriptor;
  u64 registers = 0;
  for (u64 mask = occupied_; mask != 0; mask &= mask - 1) {
    const Node* holder = register_holders_[lowest(mask).code];
    if (holder->type == Type::Ref && holder != &node) registers |= lowest(mask).bit();
  }
  reference_words_.assign((slot_holders_.size() + 31) / 32, 0);
  for (u32 slot = 0; slot < slot_holders_.size(); ++slot)
    if (slot_holders_[slot] != nullptr && slot_holders_[slot]->type == Type::Ref)
      reference_words_[slot / 32] |= 1U << slot % 32;
  descriptor.references = code_.add_reference_map(registers, reference_words_);
  return descriptor;
}

void RegisterAllocator::prepare_call(std::span<const Argument> arguments, u64 preserved) {
  u64 unwanted = 0;
  for_each_dying([&](const Liveness::Death& death) {
    if (const Register reg = places_[death.value->id].reg; death.is_early && reg.is_valid()) unwanted |= reg.bit();
  });
  for (u64 mask = occupied_ & ~preserved & ~unwanted; mask != 0; mask &= mask - 1)
    save(*register_holders_[lowest(mask).code]);
  for (const Argument& argument : arguments) plan_move(argument.reg.code, *argument.value);
  emit_moves();
  for_each_dying([this](const Liveness::Death& death) {
    if (death.is_early) forget(*death.value);
  });
  for (u64 mask = occupied_ & ~preserved; mask != 0; mask &= mask - 1) free_register(lowest(mask));
}

void RegisterAllocator::store_to(Address address, const Node* value) {
  Register source = value->is_blockless() ? Register{} : places_[value->id].reg;
  if (!source.is_valid()) {
    source = arch::kTemporary;
    plan_move(source.code, *value);
    emit_moves();
  }
  assembler_.store(MachineType::I64, address, source);
}

}  // namespace dewar::jit
