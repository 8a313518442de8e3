#include "jit/ir/loops.h"

namespace dewar::jit {
namespace {

void sort_blocks(Graph& graph) {
  std::vector<bool> seen(graph.blocks.size());
  for (u32 index = 0; index < graph.blocks.size(); ++index) graph.blocks[index]->id = index;
  std::vector<std::pair<Block*, u32>> stack{{graph.blocks[0], 0}};
  graph.blocks.clear();
  while (!stack.empty()) {
    auto& [block, next] = stack.back();
    if (next == block->successors.size()) {
      graph.blocks.push_back(block);
      stack.pop_back();
    } else if (Block* successor = block->successors[next++]; !seen[successor->id]) {
      seen[successor->id] = true;
      stack.emplace_back(successor, 0);
    }
  }
  std::ranges::reverse(graph.blocks);
  graph.renumber();
}

// Cooper, Harvey and Kennedy's iteration, on the blocks' numbers.
void find_dominators(Graph& graph) {
  std::vector<u32> dominators(graph.blocks.size(), kNoIndex);
  dominators[0] = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Block* block : std::span(graph.blocks).subspan(1)) {
      u32 common = kNoIndex;
      for (const Block* predecessor : block->predecessors) {
        u32 other = predecessor->id;
        if (dominators[other] == kNoIndex) continue;
        if (common == kNoIndex) common = other;
        while (common != other) common > other ? common = dominators[common] : other = dominators[other];
      }
      changed |= std::exchange(dominators[block->id], common) != common;
    }
  }
  for (Block* block : std::span(graph.blocks).subspan(1)) block->set_dominator(graph.blocks[dominators[block->id]]);
}

bool is_loop_header(const Block& block) {
  return block.predecessors.size() > 1 && block.predecessors[0]->id < block.id &&
         std::all_of(
             block.predecessors.begin() + 1, block.predecessors.end(),
             [&](const Block* latch) { return block.dominates(latch); });
}

// Claims the blocks that reach a back edge. Inner loops have already claimed theirs.
void collect_blocks(Loop& loop) {
  loop.header->loop = &loop;
  std::vector<Block*> work(loop.header->predecessors.begin() + 1, loop.header->predecessors.end());
  while (!work.empty()) {
    Block* block = work.back();
    work.pop_back();
    if (block->loop == nullptr) {
      block->loop = &loop;
      work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
      continue;
    }
    Loop* outermost = block->loop;
    while (outermost->parent != nullptr) outermost = outermost->parent;
    if (outermost == &loop) continue;
    outermost->parent = &loop;
    work.push_back(outermost->header->predecessors[0]);
  }
}

}  // namespace

void find_loops(Graph& graph) {
  sort_blocks(graph);
  if (std::exchange(graph.has_rough_dominators, false)) find_dominators(graph);
  graph.loops.clear();
  for (Block* block : graph.blocks) block->loop = nullptr;
  for (size_t index = graph.blocks.size(); index-- > 0;) {
    if (is_loop_header(*graph.blocks[index]))
      collect_blocks(*graph.loops.emplace_back(std::make_unique<Loop>(graph.blocks[index])));
  }
  for (size_t index = graph.loops.size(); index-- > 0;) {
    Loop& loop = *graph.loops[index];
    loop.depth = loop.parent != nullptr ? loop.parent->depth + 1 : 1;
  }
  for (Block* block : graph.blocks)
    for (Loop* loop = block->loop; loop != nullptr; loop = loop->parent) loop->blocks.push_back(block);
}

}  // namespace dewar::jit
