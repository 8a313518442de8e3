// Collects what a back end makes, apart from the instructions, into a code object and the values for its slots.
#pragma once

#include <unordered_map>

#include "jit/ir/graph.h"
#include "jit/runtime_view.h"
#include "runtime/code/frame_values.h"

namespace dewar::jit {

class CodeWriter {
 public:
  explicit CodeWriter(const Graph& graph);

  u32 slot_for(SlotValue value);
  u32 slot_for(const Node& symbolic) { return slot_for({symbolic.slot_kind, static_cast<u64>(symbolic.value)}); }

  // A descriptor for the node's state, with no pc yet. `locate` gives a FrameValue for any node that is in a block.
  template <typename Locate>
  PcDescriptor describe(const Node& node, Locate locate) {
    const u32 start = sections.values.size();
    has_virtual_objects_ = false;
    for (const FrameState* state = node.state; state != nullptr; state = state->caller) {
      for (u32 position = 0; position < state->values.size(); ++position) {
        const Node* value = state->values[position];
        if (value != nullptr && !value->is_constant(0)) write_value(position, *value, locate);
      }
      values_.end_list();
    }
    return {0,
            scope_for(*node.state),
            share_values(start),
            kNoIndex,
            node.state->resumption,
            node.trap,
            has_virtual_objects_,
            node.has(kCalls) && node.type == Type::Ref};
  }

  u32 add_reference_map(u64 registers, std::span<const u32> stack_words);
  void add_assumptions(std::span<const RecordedAssumption> assumptions);

  CodeSections sections;
  std::vector<SlotValue> slots;

 private:
  template <typename Locate>
  void write_value(u32 position, const Node& value, Locate& locate) {
    FrameValue located = value.is_blockless() ? locate_constant(value) : locate(value);
    located.position = position;
    located.is_wide = arch::size_of(machine_type_of(value.type)) == 8;
    values_.write(located);
    if (value.op != Op::Virtual) return;
    has_virtual_objects_ = true;
    write_value(0, *value.input(0), locate);
    write_value(0, *value.input(1), locate);
    for (u32 index = 2; index < value.inputs.size(); index += 2)
      if (!value.input(index + 1)->is_constant(0))
        write_value(value.input(index)->value, *value.input(index + 1), locate);
    values_.end_list();
  }

  FrameValue locate_constant(const Node& constant);
  u32 scope_for(FrameState& state);
  u32 share_values(u32 start);

  std::unordered_map<u64, u32> slot_numbers_;
  FrameValueWriter values_{sections.values};
  bool has_virtual_objects_ = false;
  u32 last_values_ = 0;
  u32 last_map_ = 0;
};

}  // namespace dewar::jit
