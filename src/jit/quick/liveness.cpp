#include "jit/quick/liveness.h"

#include <numeric>

namespace dewar::jit {
namespace {

// Returns whether the bit was clear.
bool set_bit(std::span<u64> bits, const Node& value) {
  const u64 bit = u64{1} << value.id % 64;
  const bool was_clear = (bits[value.id / 64] & bit) == 0;
  bits[value.id / 64] |= bit;
  return was_clear;
}

void clear_bit(std::span<u64> bits, const Node& value) { bits[value.id / 64] &= ~(u64{1} << value.id % 64); }

template <typename Visit>
void for_each_phi_input(const Block& from, Visit visit) {
  if (from.successors.size() != 1 || from.successors[0]->phis.empty()) return;
  const u32 index = from.successors[0]->index_of_predecessor(&from);
  for (const Node* phi : from.successors[0]->phis)
    if (!phi->input(index)->is_blockless()) visit(*phi->input(index));
}

}  // namespace

Liveness::Liveness(Graph& graph)
    : graph_(graph), words_(graph.node_count / 64 + 1), live_in_(graph.blocks.size() * words_), scratch_(words_) {
  // The nodes are scanned once, for what each block needs of others. The fixed point then works on sets alone.
  bool has_backward_edges = false;
  for (const Block* block : graph.blocks) {
    const Bits live(&live_in_[block->id * words_], words_);
    for_each_phi_input(*block, [&](const Node& input) { set_bit(live, input); });
    scan_backward(*block, live, [](Death) {});
    for (const Block* successor : block->successors) has_backward_edges |= successor->id <= block->id;
  }
  bool changed = false;
  do {
    changed = false;
    for (size_t index = graph.blocks.size(); index-- > 0;) {
      const Block& block = *graph.blocks[index];
      std::ranges::fill(scratch_, 0);
      for (const Block* successor : block.successors)
        for (u32 word = 0; word < words_; ++word) scratch_[word] |= live_in_[successor->id * words_ + word];
      // A block's own values have consecutive ids.
      const u32 first = (block.phis.empty() ? block.nodes : block.phis)[0]->id;
      for (u32 id = first; id <= block.end()->id; ++id) scratch_[id / 64] &= ~(u64{1} << id % 64);
      for (u32 word = 0; word < words_; ++word) {
        u64& bits = live_in_[index * words_ + word];
        changed |= (scratch_[word] & ~bits) != 0;
        bits |= scratch_[word];
      }
    }
  } while (changed && has_backward_edges);
  index_uses();
}

void Liveness::find_live_out(const Block& block, Bits live) const {
  std::ranges::fill(live, 0);
  for (const Block* successor : block.successors)
    for (u32 word = 0; word < words_; ++word) live[word] |= live_in_[successor->id * words_ + word];
  for_each_phi_input(block, [&](const Node& input) { set_bit(live, input); });
}

template <typename OnDeath>
void Liveness::scan_backward(const Block& block, Bits live, OnDeath on_death) {
  const u32 mark = graph_.new_mark();
  for (size_t index = block.nodes.size(); index-- > 0;) {
    const Node& node = *block.nodes[index];
    if (node.type != Type::Void) {
      if (set_bit(live, node)) on_death({node.id, &node, false});
      clear_bit(live, node);
    }
    Graph::for_each_state_value(node, mark, [&](const Node* value) {
      if (!value->is_blockless() && set_bit(live, *value)) on_death({node.id, value, false});
    });
    for (const Node* input : node.inputs)
      if (input != nullptr && !input->is_blockless() && set_bit(live, *input)) on_death({node.id, input, true});
  }
  for (const Node* phi : block.phis) {
    if (set_bit(live, *phi)) on_death({block.nodes[0]->id, phi, true});
    clear_bit(live, *phi);
  }
}

void Liveness::find_deaths(const Block& block, std::vector<Death>& deaths) {
  deaths.clear();
  find_live_out(block, scratch_);
  scan_backward(block, scratch_, [&](Death death) { deaths.push_back(death); });
}

void Liveness::index_uses() {
  const auto for_each_use = [this](auto visit) {
    for (const Block* block : graph_.blocks) {
      for (const Node* node : block->nodes) {
        for (const Node* input : node->inputs)
          if (input != nullptr && !input->is_blockless()) visit(*input, node->id);
      }
      for_each_phi_input(*block, [&](const Node& input) { visit(input, block->end()->id); });
    }
  };
  // A counting sort. Filling moves each start up to the next value's, which the offset of two allows for.
  first_use_.resize(graph_.node_count + 2);
  for_each_use([this](const Node& value, u32) { ++first_use_[value.id + 2]; });
  std::partial_sum(first_use_.begin(), first_use_.end(), first_use_.begin());
  uses_.resize(first_use_.back());
  for_each_use([this](const Node& value, u32 position) { uses_[first_use_[value.id + 1]++] = position; });
}

u32 Liveness::next_use(const Node& value, u32 position) const {
  const auto end = uses_.begin() + first_use_[value.id + 1];
  const auto use = std::lower_bound(uses_.begin() + first_use_[value.id], end, position);
  return use != end ? *use : kNever;
}

}  // namespace dewar::jit
