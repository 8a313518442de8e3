#include "jit/passes/passes.h"
#include "jit/runtime_view.h"

namespace dewar::jit {
namespace {

class Hoister {
 public:
  Hoister(Graph& graph, Loop& loop) : graph_(graph), loop_(loop), before_(loop.header->predecessors[0]) {}

  void run() {
    const Node* poll = loop_.header->nodes[0];
    if (poll->op != Op::Poll || !survey()) return;
    header_state_ = poll->state;
    may_speculate_ = !RuntimeView::has_failed(*header_state_->body, header_state_->bci, Trap::Hoisted);
    for (Block* block : loop_.blocks) {
      if (block->loop != &loop_ || !runs_every_iteration(*block)) {
        note_choices_in(*block);
        continue;
      }
      std::erase_if(block->nodes, [this](Node* node) { return try_to_hoist(*node); });
    }
  }

 private:
  // Notes what the loop writes. False if it calls often: a value that moved would then only be spilled.
  bool survey() {
    float calls = 0;
    for (const Block* block : loop_.blocks) {
      for (const Node* node : block->nodes) {
        if (node->has(kCalls)) calls += block->frequency;
        if (!node->has(kWrites)) continue;
        const Alias alias = node->has(kWritesAll) ? kAnyAlias : node->access.alias;
        written_ |= alias == kAnyAlias ? ~u64{0} : u64{1} << alias;
      }
    }
    return calls < loop_.header->frequency / 4;
  }

  bool runs_every_iteration(const Block& block) const {
    const std::vector<Block*>& latches = loop_.header->predecessors;
    return std::all_of(latches.begin() + 1, latches.end(), [&](const Block* latch) { return block.dominates(latch); });
  }

  bool is_invariant(const Node& node) const {
    return std::ranges::all_of(node.inputs, [this](const Node* input) {
      return input == nullptr || input->is_blockless() || !loop_.contains(input->block);
    });
  }

  // A test of invariant values that stays in the loop may be what makes a later load safe.
  void note_choice(const Node& node) {
    const bool chooses = node.op == Op::Branch || node.op == Op::Switch || node.op == Op::Guard;
    if (chooses && (is_invariant(node) || tests_invariant_object(node))) may_speculate_ = false;
  }

  // As a null check or a class check does, if its load has stayed in the loop.
  bool tests_invariant_object(const Node& node) const {
    return std::ranges::any_of(node.inputs, [this](const Node* input) {
      if (input->is_blockless()) return false;
      if (!loop_.contains(input->block)) return input->type == Type::Ref;
      return (input->op == Op::ClassOf || input->op == Op::HasSecondary || input->op == Op::CallLeaf ||
              (input->op == Op::Load && input->access.space == Access::Space::Class)) &&
             tests_invariant_object(*input);
    });
  }

  void note_choices_in(const Block& block) {
    for (const Node* node : block.nodes) note_choice(*node);
  }

  bool can_move(const Node& node) const {
    if (!is_invariant(node)) return false;
    if (node.has(kReads)) {
      const Alias alias = node.access.alias;
      return may_speculate_ && (alias == kImmutable || (alias != kAnyAlias && (written_ >> alias & 1) == 0));
    }
    if (node.op == Op::Guard || node.is_binary(BinaryOp::Div) || node.is_binary(BinaryOp::Rem)) return may_speculate_;
    return node.has(kPure);
  }

  bool try_to_hoist(Node& node) {
    if (!can_move(node)) {
      note_choice(node);
      return false;
    }
    if (node.op == Op::Guard) {
      node.state = state_before_loop();
      node.trap = Trap::Hoisted;
    }
    node.block = before_;
    before_->nodes.insert(before_->nodes.end() - 1, &node);
    return true;
  }

  FrameState* state_before_loop() {
    if (state_before_ != nullptr) return state_before_;
    state_before_ = graph_.arena.make<FrameState>(*header_state_);
    state_before_->values = on_entry(header_state_->values);
    // A caller's values are fixed during the loop, but not the fields of its virtual objects.
    for (FrameState* state = state_before_; state->caller != nullptr; state = state->caller) {
      state->caller = graph_.arena.make<FrameState>(*state->caller);
      state->caller->values = on_entry(state->caller->values);
    }
    return state_before_;
  }

  std::span<Node*> on_entry(std::span<Node*> at_header) {
    const std::span<Node*> values = graph_.arena.copy(at_header);
    for (Node*& value : values) {
      if (value == nullptr) continue;
      if (value->op == Op::Virtual) value = graph_.new_node(*value, on_entry(value->inputs));
      if (value->op == Op::Phi && value->block == loop_.header) value = value->input(0);
    }
    return values;
  }

  Graph& graph_;
  Loop& loop_;
  Block* before_;
  FrameState* header_state_ = nullptr;
  FrameState* state_before_ = nullptr;
  u64 written_ = 0;
  bool may_speculate_ = false;
};

// The block where `counter < limit` is known, if the loop's header tests that to stay in the loop.
const Block* body_below_limit(const Loop& loop, const Node*& counter, const Node*& limit) {
  const Node* test = loop.header->end();
  if (test->op != Op::Branch || (test->condition != Condition::Less && test->condition != Condition::GreaterEqual))
    return nullptr;
  counter = test->input(0);
  limit = test->input(1);
  if (counter->op != Op::Phi || counter->block != loop.header || counter->type != Type::I32 ||
      counter->input(0)->range.min < 0)
    return nullptr;
  const Block* body = loop.header->successors[test->condition == Condition::Less ? 0 : 1];
  // Adding one to a value that is below a limit cannot overflow.
  const bool counts_up = std::all_of(counter->inputs.begin() + 1, counter->inputs.end(), [&](const Node* next) {
    return next->is_binary(BinaryOp::Add) && next->input(0) == counter && next->input(1)->is_constant(1);
  });
  const bool is_the_only_way_round = std::all_of(loop.header->predecessors.begin() + 1, loop.header->predecessors.end(),
                                                 [body](const Block* latch) { return body->dominates(latch); });
  return counts_up && is_the_only_way_round ? body : nullptr;
}

}  // namespace

void hoist_invariants(Graph& graph) {
  for (const std::unique_ptr<Loop>& loop : graph.loops) Hoister(graph, *loop).run();
}

void remove_bounds_checks(Graph& graph) {
  for (const std::unique_ptr<Loop>& loop : graph.loops) {
    const Node* counter = nullptr;
    const Node* limit = nullptr;
    const Block* body = body_below_limit(*loop, counter, limit);
    if (body == nullptr) continue;
    for (Block* block : loop->blocks) {
      if (!body->dominates(block)) continue;
      std::erase_if(block->nodes, [&](const Node* node) {
        return node->op == Op::Guard && node->condition == Condition::Below && node->input(0) == counter &&
               node->input(1) == limit;
      });
    }
  }
}

}  // namespace dewar::jit
