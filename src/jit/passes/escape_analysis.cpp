#include <unordered_map>

#include "jit/passes/passes.h"

namespace dewar::jit {
namespace {

// Deoptimisation makes all of a frame's objects in one piece, which has to stay small.
constexpr size_t kLargestObject = 128;
constexpr u32 kMostObjects = 48;
// An object that is held by another can go once that has gone.
constexpr u32 kRounds = 3;

struct Candidate {
  Node* allocation;
  bool escapes = false;
  std::vector<const Node*> fields;  // An access to each.
  std::vector<Block*> users;
};

size_t size_of(const Node& allocation) {
  if (allocation.op == Op::NewInstance) return allocation.value;
  const Node* length = allocation.input(1);
  return length->op == Op::Constant && length->value >= 0 ? Array::size_for(allocation.value, length->value) : SIZE_MAX;
}

bool is_candidate(const Node& node) {
  return (node.op == Op::NewInstance || node.op == Op::NewArray) && node.input(0)->op == Op::Symbolic &&
         size_of(node) <= kLargestObject;
}

class CandidateFinder {
 public:
  std::vector<Candidate> run(Graph& graph) {
    for (const Block* block : graph.blocks) {
      for (Node* node : block->nodes)
        if (is_candidate(*node)) candidates_.push_back({node});
    }
    if (candidates_.empty()) return {};
    by_id_.resize(graph.node_count);
    for (Candidate& candidate : candidates_) by_id_[candidate.allocation->id] = &candidate;
    for (Block* block : graph.blocks) {
      for (const Node* phi : block->phis) note_inputs(*phi);
      for (const Node* node : block->nodes) note_inputs(*node);
    }
    if (std::ranges::all_of(candidates_, &Candidate::escapes)) return {};
    for (Block* block : graph.blocks) {
      const u32 mark = graph.new_mark();
      for (const Node* node : block->nodes) {
        Graph::for_each_use(*node, mark, [&](const Node* value) {
          Candidate* candidate = candidate_for(value);
          if (candidate != nullptr && (candidate->users.empty() || candidate->users.back() != block))
            candidate->users.push_back(block);
        });
      }
    }
    std::erase_if(candidates_, [](const Candidate& candidate) { return candidate.escapes; });
    return std::move(candidates_);
  }

 private:
  Candidate* candidate_for(const Node* value) const {
    return value != nullptr && !value->is_blockless() ? by_id_[value->id] : nullptr;
  }

  void note_inputs(const Node& user) {
    for (u32 index = 0; index < user.inputs.size(); ++index) {
      if (Candidate* candidate = candidate_for(user.input(index)))
        candidate->escapes |= index != 0 || !note_field(*candidate, user);
    }
  }

  // False unless the node plainly reads or writes one field.
  static bool note_field(Candidate& candidate, const Node& access) {
    if ((access.op != Op::Load && access.op != Op::Store) || access.access.is_indexed ||
        access.access.alias == kAnyAlias)
      return false;
    const i64 start = candidate.allocation->op == Op::NewArray ? Array::elements_offset(1) : header::kSize;
    if (access.value < start || static_cast<size_t>(access.value) >= size_of(*candidate.allocation)) return false;
    const auto same = std::ranges::find(candidate.fields, access.value, &Node::value);
    if (same != candidate.fields.end()) return (*same)->machine_type == access.machine_type;
    candidate.fields.push_back(&access);
    return true;
  }

  std::vector<Candidate> candidates_;
  std::vector<Candidate*> by_id_;
};

// Turns one object's fields into SSA values.
class Replacer {
 public:
  Replacer(Graph& graph, const Candidate& candidate, u32 number)
      : graph_(graph), candidate_(candidate), object_(candidate.allocation), number_(number) {}

  void run() {
    const std::vector<bool> in_region = find_region();
    std::vector<std::vector<Node*>> at_end(graph_.blocks.size());
    std::vector<std::pair<Node*, size_t>> phis;
    for (Block* block : graph_.blocks) {
      if (!in_region[block->id]) continue;
      const bool merges = block != object_->block && block->predecessors.size() > 1;
      if (block != object_->block && !merges) {
        set_values(at_end[block->predecessors[0]->id]);
      } else {
        std::vector<Node*> fresh;
        for (const Node* field : candidate_.fields) {
          fresh.push_back(merges ? new_phi(*block, type_of(*field)) : zero(type_of(*field)));
          if (merges) phis.emplace_back(fresh.back(), fresh.size() - 1);
        }
        set_values(fresh);
      }
      rewrite(*block);
      at_end[block->id] = values_;
    }
    for (const auto& [phi, field] : phis) {
      for (u32 index = 0; index < phi->inputs.size(); ++index)
        phi->inputs[index] = at_end[phi->block->predecessors[index]->id][field];
    }
  }

 private:
  static Type type_of(const Node& access) { return access.op == Op::Load ? access.type : access.inputs.back()->type; }

  // The blocks between the allocation and its uses.
  std::vector<bool> find_region() const {
    std::vector<bool> in_region(graph_.blocks.size());
    in_region[object_->block->id] = true;
    for (std::vector<Block*> work = candidate_.users; !work.empty();) {
      const Block* block = work.back();
      work.pop_back();
      if (!in_region[block->id]) work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
      in_region[block->id] = true;
    }
    return in_region;
  }

  Node* constant(Type type, i64 value) {
    return graph_.new_node({.op = Op::Constant, .type = type, .value = value}, {});
  }
  Node* zero(Type type) { return constant(type, 0); }

  Node* new_phi(Block& block, Type type) {
    const std::vector<Node*> inputs(block.predecessors.size());
    return block.phis.emplace_back(graph_.new_node({.op = Op::Phi, .type = type, .block = &block}, inputs));
  }

  void set_values(const std::vector<Node*>& values) {
    if (values == values_) return;
    values_ = values;
    forget_snapshot();
  }

  void forget_snapshot() {
    snapshot_ = nullptr;
    rewritten_.clear();
  }

  void rewrite(Block& block) {
    std::erase_if(block.nodes, [this](Node* node) {
      if (node == object_) return true;
      node->state = rewrite(node->state);
      if (node->inputs.empty() || node->input(0) != object_) return false;
      Node*& value =
          values_[std::ranges::find(candidate_.fields, node->value, &Node::value) - candidate_.fields.begin()];
      if (node->op == Op::Store) {
        value = node->inputs.back();
        forget_snapshot();
        return true;
      }
      if (arch::size_of(node->machine_type) >= 4) {
        node->replacement = value;
      } else {
        // The store would have truncated the value.
        node->op = Op::Convert;
        node->inputs[0] = value;
      }
      return false;
    });
  }

  FrameState* rewrite(FrameState* state) {
    if (state == nullptr) return nullptr;
    if (const auto known = rewritten_.find(state); known != rewritten_.end()) return known->second;
    FrameState* caller = rewrite(state->caller);
    const std::span<Node*> values = rewrite(state->values);
    FrameState* result = state;
    if (caller != state->caller || values.data() != state->values.data()) {
      result = graph_.arena.make<FrameState>(*state);
      result->caller = caller;
      result->values = values;
    }
    return rewritten_[state] = result;
  }

  // The same span if nothing in it changes.
  std::span<Node*> rewrite(std::span<Node*> values) {
    std::span<Node*> result = values;
    for (size_t index = 0; index < values.size(); ++index) {
      Node* value = values[index];
      if (value == object_) {
        value = snapshot();
      } else if (value != nullptr && value->op == Op::Virtual) {
        const std::span<Node*> inputs = rewrite(value->inputs);
        if (inputs.data() != value->inputs.data()) value = graph_.new_node(*value, inputs);
      }
      if (value == values[index]) continue;
      if (result.data() == values.data()) result = graph_.arena.copy(values);
      result[index] = value;
    }
    return result;
  }

  Node* snapshot() {
    if (snapshot_ != nullptr) return snapshot_;
    std::vector<Node*> inputs{object_->input(0), object_->op == Op::NewArray ? object_->input(1) : zero(Type::I32)};
    for (size_t index = 0; index < values_.size(); ++index) {
      const Node& field = *candidate_.fields[index];
      inputs.push_back(constant(Type::I32, field.value << 2 | std::countr_zero(arch::size_of(field.machine_type))));
      inputs.push_back(values_[index]);
    }
    return snapshot_ = graph_.new_node({.op = Op::Virtual, .type = Type::Ref, .value = number_}, inputs);
  }

  Graph& graph_;
  const Candidate& candidate_;
  Node* object_;
  u32 number_;
  std::vector<Node*> values_;
  Node* snapshot_ = nullptr;
  std::unordered_map<const FrameState*, FrameState*> rewritten_;
};

}  // namespace

void replace_local_objects(Graph& graph) {
  u32 count = 0;
  for (u32 round = 0; round < kRounds; ++round) {
    const u32 before = count;
    for (const Candidate& candidate : CandidateFinder().run(graph))
      if (count < kMostObjects) Replacer(graph, candidate, count++).run();
    if (count == before) return;
    graph.apply_replacements();
    simplify_phis(graph);
    remove_dead_nodes(graph);
  }
}

}  // namespace dewar::jit
