#include "jit/passes/passes.h"

namespace dewar::jit {
namespace {

// Null if it may have several.
Node* only_value_of(const Node& phi) {
  Node* only = nullptr;
  for (Node* input : phi.inputs) {
    while (input->replacement != nullptr) input = input->replacement;
    if (input == &phi || input == only) continue;
    if (only != nullptr) return nullptr;
    only = input;
  }
  return only;
}

bool can_fault_for(const Node& access, const Node& guard) {
  const bool is_access =
      access.op == Op::ClassOf || ((access.op == Op::Load || access.op == Op::Store) &&
                                   access.access.space == Access::Space::Heap && !access.access.is_indexed);
  return is_access && access.state == nullptr && access.input(0) == guard.input(0) &&
         static_cast<u64>(access.value) < kNullGuardSize;
}

bool is_null_check(const Node& node) {
  return node.op == Op::Guard && node.condition == Condition::NotEqual && node.input(0)->type == Type::Ref &&
         node.input(1)->is_constant(0);
}

}  // namespace

void simplify_phis(Graph& graph) {
  bool any = false;
  for (bool changed = true; changed; any |= changed) {
    changed = false;
    for (const Block* block : graph.blocks) {
      for (Node* phi : block->phis) {
        if (phi->replacement != nullptr) continue;
        phi->replacement = only_value_of(*phi);
        changed |= phi->replacement != nullptr;
      }
    }
  }
  if (any) graph.apply_replacements();
}

void remove_dead_nodes(Graph& graph) {
  std::vector<bool> is_live(graph.node_count);
  std::vector<const Node*> work;
  const auto keep = [&](const Node* node) {
    if (node->is_blockless() || is_live[node->id]) return;
    is_live[node->id] = true;
    work.push_back(node);
  };
  const u32 mark = graph.new_mark();
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes)
      if (!node->has(kRemovable) || (node->has(kReads) && node->state != nullptr)) keep(node);
  }
  while (!work.empty()) {
    const Node* node = work.back();
    work.pop_back();
    Graph::for_each_use(*node, mark, keep);
  }
  for (Block* block : graph.blocks) {
    for (std::vector<Node*>* nodes : {&block->phis, &block->nodes})
      std::erase_if(*nodes, [&](const Node* node) { return !is_live[node->id]; });
  }
}

void fold_extensions(Graph& graph) {
  std::vector<Node*> extensions;
  for (const Block* block : graph.blocks) {
    std::ranges::copy_if(block->nodes, std::back_inserter(extensions), [](const Node* node) {
      return node->op == Op::Convert && node->input(0)->op == Op::Load && arch::size_of(node->machine_type) < 4 &&
             arch::size_of(node->input(0)->machine_type) == arch::size_of(node->machine_type);
    });
  }
  if (extensions.empty()) return;
  std::vector<u32> uses(graph.node_count);
  const u32 mark = graph.new_mark();
  for (const Block* block : graph.blocks) {
    for (const std::vector<Node*>* nodes : {&block->phis, &block->nodes}) {
      for (const Node* node : *nodes)
        Graph::for_each_use(*node, mark, [&](const Node* value) {
          if (!value->is_blockless()) ++uses[value->id];
        });
    }
  }
  for (Node* extension : extensions) {
    if (uses[extension->input(0)->id] != 1) continue;
    extension->replacement = extension->input(0);
    extension->replacement->machine_type = extension->machine_type;
  }
  graph.apply_replacements();
}

void fold_null_checks(Graph& graph) {
  for (Block* block : graph.blocks) {
    std::vector<Node*>& nodes = block->nodes;
    for (auto guard = nodes.begin(); guard != nodes.end(); ++guard) {
      if (!is_null_check(**guard)) continue;
      // Running arithmetic before the check does no harm, unless it can fault itself.
      const auto access = std::find_if(guard + 1, nodes.end(), [](const Node* node) {
        return !node->has(kPure) || node->op == Op::HasSecondary || node->is_binary(BinaryOp::Div) ||
               node->is_binary(BinaryOp::Rem);
      });
      if (!can_fault_for(**access, **guard)) continue;
      (*access)->state = (*guard)->state;
      (*access)->trap = (*guard)->trap;
      *guard = nullptr;
    }
    std::erase(nodes, nullptr);
  }
}

void remove_leaf_stack_check(Graph& graph) {
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes)
      if (node->op == Op::Call || node->op == Op::CallInterface) return;
  }
  std::erase_if(graph.blocks[0]->nodes, [](const Node* node) { return node->op == Op::CheckStack; });
}

}  // namespace dewar::jit
