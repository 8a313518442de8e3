// Appends nodes to a graph, and optimises as it does: it folds constants, reuses equal nodes, forwards stores to loads,
// and drops tests whose outcome is known. Whatever is learnt in a block holds in the blocks that it dominates.
//
// When the current position cannot be reached, everything still works but adds nothing, so callers need not check.
#pragma once

#include <array>
#include <optional>

#include "jit/ir/graph.h"
#include "jit/runtime_view.h"

namespace dewar::jit {

struct Test {
  Test negated() const { return {arch::negate(condition, is_floating(left->type)), left, right}; }

  Condition condition;
  Node* left;
  Node* right;
};

// A place in memory.
struct Location {
  Access::Space space;
  Node* base;
  i32 offset;
  Alias alias;
  Node* index = nullptr;
  u8 shift = 0;
};

// The end of an unfinished block, or nowhere.
struct Position {
  Block* block = nullptr;
  // A number for each alias class, which changes whenever its contents may.
  std::array<u16, kAliasCount> epochs{};
};

struct TypeFact {
  Block* block;
  ObjectType known;
  TypeFact* next;
};

class Emitter {
 public:
  Emitter(Graph& built, RuntimeView& view);

  bool is_reachable() const { return here.block != nullptr; }
  float frequency() const { return is_reachable() ? here.block->frequency : 0; }
  // Whether the graph has outgrown what a Position can number.
  bool is_exhausted() const { return last_epoch_ > kMaxEpoch; }

  // Constants.
  Node* constant(Type type, i64 bits);
  Node* i32_constant(i32 value) { return constant(Type::I32, value); }
  Node* i64_constant(i64 value) { return constant(Type::I64, value); }
  Node* null() { return constant(Type::Ref, 0); }
  Node* constant(BasicType type, Slot value);
  Node* object(Ref<> value);
  Node* class_id(Class& type);
  Node* method(Method& value);
  Node* function(const void* address);
  // What those were made from. Each is null if the node is something else.
  static Ref<> object_in(const Node* node);
  static Class* class_in(const Node* node);

  // Arithmetic (folding.cpp).
  Node* binary(BinaryOp op, Node* left, Node* right);
  Node* binary(BinaryOp op, Node* left, i32 right);
  Node* unary(UnaryOp op, Node* operand);
  Node* convert(MachineType to, Node* operand);
  Node* bitcast(Type to, Node* operand);
  Node* narrow(BasicType type, Node* value);
  Node* select(Test test, Node* if_true, Node* if_false);
  Node* boolean(Test test) { return select(test, i32_constant(1), i32_constant(0)); }

  // Memory.
  Node* load(BasicType type, const Location& location);
  Node* store(BasicType type, const Location& location, Node* value);
  Node* atomic(Op op, BasicType type, const Location& location, std::initializer_list<Node*> operands);
  void fence(bool store_load) { append({.op = Op::Fence, .value = store_load}, {}); }
  Node* class_of(Node* object);
  Node* length_of(Node* array);

  // Any node. A pure one may be an earlier one.
  Node* append(const Node& model, std::span<Node* const> inputs);
  Node* append(const Node& model, std::initializer_list<Node*> inputs) {
    return append(model, std::span(inputs.begin(), inputs.size()));
  }

  // Knowledge (knowledge.cpp).
  Test is_null(Node* object) { return {Condition::Equal, object, null()}; }
  Test is_non_null(Node* object) { return {Condition::NotEqual, object, null()}; }
  // Puts the test in a standard form, and gives its outcome if that is known here.
  std::optional<bool> decide(Test& test);
  void learn(Test test);
  ObjectType type_of(Node* object) { return type_at(object, here.block); }
  ObjectType type_at(Node* object, const Block* block);
  void learn_type(Node* object, ObjectType known);
  // Notes the descriptor that a new node's value is declared with.
  static void declare(Node* node, const Class& context, std::string_view descriptor);

  // Control. `split` goes on where the test holds, and returns where it does not.
  Position split(Test test, float probability);
  void guard(Test test, Trap trap, FrameState* state);
  void deoptimize(Trap trap, FrameState* state);
  // Ends the block, leaving the position unreachable. Returns the block, or null if there was none.
  Block* finish(const Node& model, std::initializer_list<Node*> inputs = {});
  // A new successor of `from`, which `finish` has just ended.
  Position successor(Block* from, float probability);
  // Goes on in a block that all of the positions, which are reachable, jump to.
  void merge(std::span<const Position> positions);
  // One of the values for each predecessor of the current block.
  Node* phi(std::span<Node* const> values);
  // Goes on in the header of a loop, whose back edges come later.
  void start_loop(Block* dominator, float iterations);

  Graph& graph;
  RuntimeView& runtime;
  Position here;

 private:
  static constexpr u32 kMaxEpoch = 60'000;

  // An entry says that `key` has the value `result` in the blocks that `block` dominates.
  struct Known {
    const Node* key;
    Node* result;
    Block* block;
    Known* next;
  };

  Node* find(const Node& key);
  void remember(const Node* key, Node* result, Block* block);
  Node* blockless(const Node& model);
  Node* add_node(const Node& model, std::span<Node* const> inputs);
  void clobber(Alias alias);
  Node access_model(Op op, BasicType type, const Location& location, std::span<Node*> inputs);

  Node* simplify_binary(BinaryOp op, Node* left, Node* right);
  Node* divide_by_constant(Node* dividend, i64 divisor);
  std::optional<bool> decide_references(const Test& test);
  std::optional<bool> recall(const Test& test);

  std::array<Known*, 1024> known_{};
  u32 last_epoch_ = 0;
};

}  // namespace dewar::jit
