// The compiler's intermediate form: basic blocks of instructions in SSA form, close to the machine.
//
// Instructions keep their order, so effects need no edges. A failed check is not control flow: a Guard hands the frames
// that its state describes to the interpreter, which keeps the graph to the paths that have run. No edge goes from a
// block with several successors to one with several predecessors.
#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "arch/machine.h"
#include "base/arena.h"
#include "object/class.h"
#include "runtime/code/code_object.h"

namespace dewar::jit {

using arch::BinaryOp;
using arch::Condition;
using arch::MachineType;
using arch::UnaryOp;

enum class Type : u8 { Void, I32, I64, F32, F64, Ref };

constexpr bool is_floating(Type type) { return type == Type::F32 || type == Type::F64; }
constexpr u32 slot_count(Type type) { return type == Type::Void ? 0 : type == Type::I64 || type == Type::F64 ? 2 : 1; }
Type type_of(BasicType type);
MachineType machine_type_of(Type type);
MachineType machine_type_of(BasicType type);

enum OpProperty : u8 {
  kRemovable = 1 << 0,            // If its value is unused.
  kPure = 1 << 1 | kRemovable,    // It depends on its inputs alone.
  kReads = 1 << 2,                // Memory, of the node's alias class.
  kWrites = 1 << 3,               // Likewise.
  kWritesAll = 1 << 4 | kWrites,  // Or orders memory, so that no load may be reused across it.
  kCalls = 1 << 5,                // Registers do not survive it.
  kNeedsState = 1 << 6,
  kEnds = 1 << 7,  // Its block.
};

enum class Op : u8 {
#define OP(name, inputs, properties) name,
#include "jit/ir/ops.def"
#undef OP
};

struct OpInfo {
  const char* name;
  i8 input_count;
  u8 properties;
};

constexpr OpInfo kOpInfo[] = {
#define OP(name, inputs, properties) {#name, inputs, properties},
#include "jit/ir/ops.def"
#undef OP
};

// Memory is split into classes that cannot overlap, so a store spoils only the loads of its own.
using Alias = u8;
constexpr Alias kAliasCount = 32;
constexpr Alias kImmutable = kAliasCount;  // Never written while the object is visible.
constexpr Alias kAnyAlias = kAliasCount + 1;
Alias alias_of(const Field& field);
Alias alias_of_elements(BasicType element);

// The address is base + (index << shift) + Node::value. The base, if the space has one, and the index, if there is
// one, are the node's first inputs. An I32 index is not negative.
struct Access {
  enum class Space : u8 {
    Heap,    // The base is an object.
    Class,   // The base is a ClassId.
    Native,  // The base is an address.
    Either,  // The base is an object, or null to make the index an address.
    Thread,  // There is no base.
  };

  bool operator==(const Access&) const = default;
  u32 input_count() const { return (space != Space::Thread ? 1 : 0) + (is_indexed ? 1 : 0); }

  Space space = Space::Heap;
  bool is_indexed = false;
  u8 shift = 0;
  Alias alias = kImmutable;
};

// What is known of a reference.
struct ObjectType {
  Class* type = nullptr;  // It is null or a subtype of this.
  bool is_exact = false;
  bool is_non_null = false;
};

struct Range {
  bool is_within(i32 low, i32 high) const { return low <= min && max <= high; }

  i32 min = std::numeric_limits<i32>::min();
  i32 max = std::numeric_limits<i32>::max();
};

struct Block;
struct Node;
struct TypeFact;

// The interpreter's frames at some instruction. Dead values are null.
struct FrameState {
  Node*& lock() const { return values[0]; }

  FrameState* caller;
  MethodBody* body;
  i32 bci;
  Resumption resumption;
  std::span<Node*> values;  // The lock, the locals and the operands.
  u32 mark = 0;             // For passes; see Graph::new_mark.
  u32 scope = kNoIndex;     // For the back end.
};

struct Node {
  bool has(OpProperty property) const { return (kOpInfo[static_cast<u8>(op)].properties & property) == property; }
  bool is_blockless() const { return op <= Op::Virtual; }
  bool is_constant(i64 bits) const { return op == Op::Constant && value == bits; }
  bool is_object() const { return op == Op::Symbolic && slot_kind == SlotKind::Object; }
  bool is_binary(BinaryOp wanted) const { return op == Op::Binary && binary == wanted; }
  Node* input(u32 index) const { return inputs[index]; }

  Op op;
  Type type;
  union {
    u8 detail = 0;
    BinaryOp binary;
    UnaryOp unary;
    Condition condition;
    MachineType machine_type;  // In memory, or what Convert makes.
    SlotKind slot_kind;
  };
  Trap trap = Trap::None;
  Access access;
  u32 id = 0;
  u32 epoch = 0;  // Of a load: which version of its alias class it read.
  i64 value = 0;  // An I32 constant is sign-extended.
  std::span<Node*> inputs;
  FrameState* state = nullptr;  // An access that has one deoptimises if it faults.
  Block* block = nullptr;
  Node* replacement = nullptr;  // See Graph::apply_replacements.

  // What holds wherever the value is used.
  Range range;
  ObjectType object;
  const char* descriptor = nullptr;  // If set, object.type is the class whose loader gives this a meaning.
  u8 stable_dimensions = 0;          // Of a constant array whose elements are @Stable.
  TypeFact* facts = nullptr;         // And what holds in parts of the graph.
};

struct Loop {
  bool contains(const Block* block) const;

  Block* header;  // Its first predecessor is the only one outside the loop.
  Loop* parent;
  u32 depth;
  std::vector<Block*> blocks;  // Those of inner loops too, in reverse post-order.
};

struct Block {
  Node* end() const { return nodes.back(); }
  void set_dominator(Block* nearest);
  bool dominates(const Block* other) const;
  u32 index_of_predecessor(const Block* predecessor) const;

  u32 id;
  float frequency;  // For each call of the method.
  std::vector<Node*> phis;
  std::vector<Node*> nodes;
  std::vector<Block*> predecessors;
  std::vector<Block*> successors;
  std::span<u16> table;

  // Some dominator, usually the nearest, and one further up that makes a search logarithmic.
  Block* dominator = nullptr;
  Block* far_dominator = nullptr;
  u32 dominator_depth = 0;

  Loop* loop = nullptr;  // The innermost; see find_loops.
  bool is_cold = false;
};

Block* common_dominator(Block* first, Block* second);

class Graph : Pinned {
 public:
  Graph() = default;
  ~Graph();

  Block* new_block(Block* dominator, float frequency);
  // A copy of `model` with these inputs, in no block.
  Node* new_node(const Node& model, std::span<Node* const> inputs);
  static void link(Block* from, Block* to);

  // Makes every use of a node that has a replacement use that instead, and drops the node.
  void apply_replacements();
  // Numbers the blocks and their nodes in order, from 0.
  void renumber();
  // Differs from every FrameState::mark so far.
  u32 new_mark() { return ++last_mark_; }

  // Visits a node's inputs and the values of its state, skipping frames that already have `mark`.
  template <typename Visit>
  static void for_each_state_value(const Node& node, u32 mark, Visit visit) {
    for (FrameState* state = node.state; state != nullptr && state->mark != mark; state = state->caller) {
      state->mark = mark;
      for_each_value(state->values, visit);
    }
  }
  template <typename Visit>
  static void for_each_value(std::span<Node*> values, Visit& visit) {
    for (Node*& value : values)
      if (value != nullptr) value->op == Op::Virtual ? for_each_value(value->inputs, visit) : visit(value);
  }
  template <typename Visit>
  static void for_each_use(const Node& node, u32 mark, Visit visit) {
    for_each_state_value(node, mark, visit);
    for (Node*& input : node.inputs)
      if (input != nullptr) visit(input);
  }

  Arena arena;
  std::vector<Block*> blocks;                // The first is the entry.
  std::vector<std::unique_ptr<Loop>> loops;  // Inner ones first.
  u32 node_count = 0;                        // Above every id.
  MethodBody* body = nullptr;
  i32 entry_bci = 0;
  bool uses_unsafe = false;
  bool has_rough_dominators = false;  // The builder cannot know those of a cycle with several ways in.

 private:
  std::vector<Block*> owned_blocks_;
  u32 last_mark_ = 0;
};

}  // namespace dewar::jit
