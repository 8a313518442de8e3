#include "jit/code_writer.h"

namespace dewar::jit {
namespace {

// Drops the record that was just added at `start` if it repeats the one before. Returns where the record now is.
template <typename T>
u32 share_with_previous(std::vector<T>& section, u32& previous, u32 start) {
  const std::span<const T> all(section);
  if (!std::ranges::equal(all.subspan(previous, start - previous), all.subspan(start))) return previous = start;
  section.resize(start);
  return previous;
}

}  // namespace

CodeWriter::CodeWriter(const Graph& graph) {
  sections.header.entry_bci = graph.entry_bci;
  sections.header.uses_unsafe = graph.uses_unsafe ? 1 : 0;
  slot_for({SlotKind::Body, bits_of_pointer(graph.body)});
}

u32 CodeWriter::slot_for(SlotValue value) {
  const auto [entry, is_new] = slot_numbers_.try_emplace(value.bits << 3 | static_cast<u8>(value.kind), slots.size());
  if (is_new) {
    slots.push_back(value);
    sections.relocations.push_back(value.kind);
  }
  return entry->second;
}

FrameValue CodeWriter::locate_constant(const Node& constant) {
  if (constant.op == Op::Virtual)
    return {.where = FrameValue::Where::Virtual, .payload = static_cast<u64>(constant.value)};
  if (constant.op == Op::Symbolic) return {.where = FrameValue::Where::CodeSlot, .payload = slot_for(constant)};
  return {.where = FrameValue::Where::Constant,
          .payload = constant.type == Type::I32 ? static_cast<u32>(constant.value) : static_cast<u64>(constant.value)};
}

u32 CodeWriter::scope_for(FrameState& state) {
  if (state.scope != kNoIndex) return state.scope;
  const u32 caller = state.caller != nullptr ? scope_for(*state.caller) : kNoIndex;
  const u32 operand_count = state.values.size() - FrameValue::kFirstLocalPosition - state.body->max_locals;
  sections.scopes.push_back(
      {caller, slot_for({SlotKind::Body, bits_of_pointer(state.body)}), state.bci, operand_count});
  return state.scope = sections.scopes.size() - 1;
}

u32 CodeWriter::share_values(u32 start) { return share_with_previous(sections.values, last_values_, start); }

u32 CodeWriter::add_reference_map(u64 registers, std::span<const u32> stack_words) {
  std::vector<u32>& maps = sections.reference_maps;
  const u32 start = maps.size();
  maps.insert(maps.end(),
              {static_cast<u32>(registers), static_cast<u32>(registers >> 32), static_cast<u32>(stack_words.size())});
  maps.insert(maps.end(), stack_words.begin(), stack_words.end());
  return share_with_previous(maps, last_map_, start);
}

void CodeWriter::add_assumptions(std::span<const RecordedAssumption> assumptions) {
  for (const RecordedAssumption& each : assumptions)
    sections.assumptions.push_back({each.kind, slot_for(each.subject), slot_for(each.value)});
}

}  // namespace dewar::jit
