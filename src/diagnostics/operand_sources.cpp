#include "diagnostics/operand_sources.h"

#include <algorithm>

#include "object/constant_pool.h"
#include "runtime/classes/resolution.h"

namespace dewar {
namespace {

struct SlotEffect {
  size_t popped;
  size_t pushed;
};

SlotEffect effect_of(const Instruction& instruction, const ConstantPool& pool) {
  using enum Bytecode;
  const Bytecode opcode = instruction.opcode();
  const auto descriptor = [&] { return descriptor_at(pool, instruction.pool_index())->view(); };
  const auto slots = [](std::string_view type) -> size_t { return slot_count(basic_type_of(type)); };
  switch (opcode) {
    case ldc ... ldc_w:
    case jsr:
    case jsr_w: return {0, 1};
    case ldc2_w: return {0, 2};
    case pop: return {1, 0};
    case pop2: return {2, 0};
    case getstatic: return {0, slots(descriptor())};
    case putstatic: return {slots(descriptor()), 0};
    case getfield: return {1, slots(descriptor())};
    case putfield: return {1 + slots(descriptor()), 0};
    case invokestatic:
    case invokedynamic: return {parameter_slots(descriptor()), slots(return_descriptor(descriptor()))};
    case invokevirtual:
    case invokespecial:
    case invokeinterface: return {1 + parameter_slots(descriptor()), slots(return_descriptor(descriptor()))};
    case multianewarray: return {instruction.dimensions(), 1};
    case checkcast: return {0, 0};  // It passes its operand on.
    default: {
      const std::string_view effect = stack_effect_of(opcode);
      const size_t colon = effect.find(':');
      return {colon, effect.size() - colon - 1};
    }
  }
}

}  // namespace

OperandSources::OperandSources(const MethodBody& body) : body_(body), states_(body.bytecode.size()) {
  flow_to(0, {});
  for (const ExceptionHandler& handler : body.handlers) flow_to(handler.handler_bci, {{kUnknown}});
  // Code that only a backward branch reaches needs another pass, which steps through only that code.
  std::vector<bool> is_done(states_.size());
  for (size_t steps = 0; steps < states_reached_;) {
    for (u32 bci = 0; bci < states_.size(); ++bci) {
      if (!states_[bci] || is_done[bci]) continue;
      is_done[bci] = true;
      ++steps;
      step(Instruction(body.bytecode, bci), *states_[bci]);
      if (slots_used_ <= kSlotBudget) continue;
      states_.clear();
      return;
    }
  }
}

void OperandSources::step(const Instruction& instruction, State state) {
  apply(instruction, state.sources);
  if (instruction.is_store()) {
    const u32 end = std::min(instruction.local() + slot_count(instruction.local_type()), kTrackedLocals);
    for (u32 local = instruction.local(); local < end; ++local) state.stored.set(local);
  }
  if (instruction.falls_through()) flow_to(instruction.next_bci(), state);
  if (instruction.is_conditional_branch() || instruction.is_goto() || instruction.is_jsr())
    flow_to(instruction.branch_target(), state);
  if (!instruction.is_switch()) return;
  flow_to(instruction.default_target(), state);
  for (u32 index = 0; index < instruction.case_count(); ++index) flow_to(instruction.case_target(index), state);
}

void OperandSources::apply(const Instruction& instruction, std::vector<u16>& sources) const {
  const Bytecode opcode = instruction.opcode();
  if (opcode == Bytecode::swap) {
    std::iter_swap(sources.end() - 1, sources.end() - 2);
  } else if (in_range(opcode, Bytecode::dup, Bytecode::dup2_x2)) {
    const int form = static_cast<int>(opcode) - static_cast<int>(Bytecode::dup);
    const std::vector<u16> copied(sources.end() - (1 + form / 3), sources.end());
    sources.insert(sources.end() - std::ssize(copied) - form % 3, copied.begin(), copied.end());
  } else {
    const auto [popped, pushed] = effect_of(instruction, *body_.pool);
    sources.resize(sources.size() - popped);
    sources.insert(sources.end(), pushed, instruction.bci());
  }
}

void OperandSources::flow_to(u32 bci, const State& state) {
  std::optional<State>& known = states_[bci];
  slots_used_ += state.sources.size();
  if (!known) {
    known = state;
    ++states_reached_;
    return;
  }
  known->stored |= state.stored;
  for (size_t slot = 0; slot < state.sources.size(); ++slot) {
    if (known->sources[slot] != state.sources[slot]) known->sources[slot] = kUnknown;
  }
}

std::optional<Instruction> OperandSources::source_of(u32 bci, u32 depth) const {
  if (bci >= states_.size() || !states_[bci]) return std::nullopt;
  const u16 source = states_[bci]->sources.rbegin()[depth];
  return source != kUnknown ? std::optional(Instruction(body_.bytecode, source)) : std::nullopt;
}

}  // namespace dewar
