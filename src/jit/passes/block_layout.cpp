#include "jit/passes/passes.h"

namespace dewar::jit {
namespace {

constexpr float kColdShare = 0.02F;

// Blocks are still in reverse post-order, so an edge to an earlier one closes a cycle.
bool is_forward(const Block& from, const Block& to) { return from.id < to.id; }

u32 loop_depth(const Block& block) { return block.loop != nullptr ? block.loop->depth : 0; }

bool is_cold(const Block& block) {
  if (block.end()->op == Op::Deoptimize || block.end()->op == Op::Unreachable) return true;
  if (block.predecessors.size() > 1) {
    return std::ranges::all_of(block.predecessors,
                               [&](const Block* from) { return !is_forward(*from, block) || from->is_cold; });
  }
  // Leaving a loop is unlikely in any one iteration, but it happens as often as entering.
  const Block& from = *block.predecessors[0];
  const Loop* left = nullptr;
  for (const Loop* loop = from.loop; loop != nullptr && !loop->contains(&block); loop = loop->parent) left = loop;
  return from.is_cold ||
         block.frequency < kColdShare * (left != nullptr ? *left->header->predecessors[0] : from).frequency;
}

}  // namespace

void lay_out_blocks(Graph& graph) {
  std::vector<u32> awaited(graph.blocks.size());
  for (Block* block : graph.blocks) {
    block->is_cold = !block->predecessors.empty() && is_cold(*block);
    for (const Block* from : block->predecessors)
      awaited[block->id] += is_forward(*from, *block) && !from->is_cold ? 1 : 0;
  }

  std::vector<Block*> order;
  for (std::vector<Block*> ready{graph.blocks[0]}; !ready.empty();) {
    // Stay in the deepest loop, and otherwise go on from the block just placed.
    const auto next = std::ranges::max_element(ready.rbegin(), ready.rend(), {},
                                               [](const Block* block) { return loop_depth(*block); });
    Block* block = order.emplace_back(*next);
    ready.erase(next.base() - 1);
    const auto known = std::ssize(ready);
    for (Block* successor : block->successors)
      if (is_forward(*block, *successor) && !successor->is_cold && --awaited[successor->id] == 0)
        ready.push_back(successor);
    std::ranges::sort(ready.begin() + known, ready.end(), {}, &Block::frequency);
  }
  for (Block* block : graph.blocks)
    if (block->is_cold) order.push_back(block);
  graph.blocks = std::move(order);
  graph.renumber();
}

}  // namespace dewar::jit
