#include "jit/ir/verifier.h"

#include <unordered_set>

#include "base/text.h"

namespace dewar::jit {
namespace {

class Verifier {
 public:
  explicit Verifier(Graph& graph) : graph_(graph) {
    for (const Block* block : graph.blocks) {
      in_graph_.insert(block->phis.begin(), block->phis.end());
      in_graph_.insert(block->nodes.begin(), block->nodes.end());
    }
  }

  std::string run() {
    for (const Block* block : graph_.blocks) {
      if (block->nodes.empty()) return format("b%u is empty", block->id);
      check_edges(*block);
      for (const Node* phi : block->phis) check_phi(*block, *phi);
      for (const Node* node : block->nodes) check_node(*block, *node);
    }
    return problem_;
  }

 private:
  void require(bool holds, const Node& node, const char* rule) {
    if (!holds && problem_.empty())
      problem_ = format("%s %%%u: %s", kOpInfo[static_cast<u8>(node.op)].name, node.id, rule);
  }

  void check_edges(const Block& block) {
    const Node& end = *block.end();
    const size_t count = block.successors.size();
    const size_t expected = end.op == Op::Goto ? 1 : end.op == Op::Branch || end.op == Op::Try ? 2 : 0;
    require(end.op == Op::Switch ? count > 0 : count == expected, end, "wrong number of successors");
    for (const Block* successor : block.successors) {
      require(successor->index_of_predecessor(&block) < successor->predecessors.size(), end,
              "its successor does not know it");
      require(end.op == Op::Goto || successor->predecessors.size() == 1, end, "critical edge");
      require(successor->dominator->dominates(&block), end, "its successor's dominator does not dominate it");
    }
    if (end.op == Op::Try)
      require(block.nodes.size() > 1 && block.nodes.end()[-2]->has(kCalls), end, "does not follow a call");
  }

  void check_use(const Node& user, const Node& value, const Block& where, bool at_end) {
    if (value.is_blockless()) return;
    require(in_graph_.contains(&value) && value.type != Type::Void, user,
            "uses something that is not a value of the graph");
    if (!problem_.empty()) return;
    require(value.block == &where ? at_end || seen_.contains(&value) : value.block->dominates(&where), user,
            "uses a value that does not dominate it");
  }

  void check_phi(const Block& block, const Node& phi) {
    require(phi.op == Op::Phi && phi.block == &block && phi.inputs.size() == block.predecessors.size(), phi,
            "does not fit its block");
    for (u32 index = 0; index < phi.inputs.size() && problem_.empty(); ++index) {
      require(phi.input(index)->type == phi.type, phi, "mixes types");
      check_use(phi, *phi.input(index), *block.predecessors[index], true);
    }
    seen_.insert(&phi);
  }

  void check_node(const Block& block, const Node& node) {
    const i32 input_count = kOpInfo[static_cast<u8>(node.op)].input_count;
    require(node.block == &block && node.op != Op::Phi && !node.is_blockless(), node, "does not belong in its block");
    require(node.has(kEnds) == (&node == block.end()), node, "a block has one end, its last node");
    require(input_count < 0 || std::ssize(node.inputs) == input_count, node, "wrong number of inputs");
    require(!node.has(kNeedsState) || node.state != nullptr, node, "has no state");
    if (!problem_.empty()) return;
    Graph::for_each_use(node, graph_.new_mark(), [&](const Node* value) { check_use(node, *value, block, false); });
    check_types(node);
    seen_.insert(&node);
  }

  void check_types(const Node& node) {
    if (node.op == Op::Binary) {
      const bool is_shift = node.binary >= BinaryOp::Shl && node.binary <= BinaryOp::RotateRight;
      require(node.input(0)->type == node.type && node.input(1)->type == (is_shift ? Type::I32 : node.type), node,
              "mixes types");
    }
    if (node.op == Op::Guard || node.op == Op::Branch || node.op == Op::Select)
      require(node.input(0)->type == node.input(1)->type, node, "compares different types");
    if ((node.op == Op::Load || node.op == Op::Store) && node.access.space != Access::Space::Thread) {
      constexpr Type kBases[] = {Type::Ref, Type::I32, Type::I64, Type::Ref};
      require(node.input(0)->type == kBases[static_cast<u8>(node.access.space)], node,
              "its base does not suit its space");
    }
  }

  Graph& graph_;
  std::unordered_set<const Node*> in_graph_;
  std::unordered_set<const Node*> seen_;
  std::string problem_;
};

}  // namespace

std::string verify(Graph& graph) { return Verifier(graph).run(); }

}  // namespace dewar::jit
