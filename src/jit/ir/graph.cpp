#include "jit/ir/graph.h"

#include "base/address.h"

namespace dewar::jit {
namespace {

constexpr std::string_view kElementTypes = "BCSIJFDL";

}  // namespace

Type type_of(BasicType type) {
  switch (type) {
    case BasicType::Long: return Type::I64;
    case BasicType::Float: return Type::F32;
    case BasicType::Double: return Type::F64;
    case BasicType::Reference: return Type::Ref;
    case BasicType::Void: return Type::Void;
    default: return Type::I32;
  }
}

MachineType machine_type_of(Type type) {
  switch (type) {
    case Type::I64: return MachineType::I64;
    case Type::F32: return MachineType::F32;
    case Type::F64: return MachineType::F64;
    case Type::Ref: return kReferenceSize == 4 ? MachineType::I32 : MachineType::I64;
    default: return MachineType::I32;
  }
}

MachineType machine_type_of(BasicType type) {
  switch (type) {
    case BasicType::Boolean: return MachineType::U8;
    case BasicType::Byte: return MachineType::I8;
    case BasicType::Char: return MachineType::U16;
    case BasicType::Short: return MachineType::I16;
    default: return machine_type_of(type_of(type));
  }
}

Alias alias_of(const Field& field) {
  // Neighbouring fields of a class never share a class, and no run differs from another.
  return kElementTypes.size() +
         (field.holder->name->hash() + (&field - field.holder->fields.data())) % (kAliasCount - kElementTypes.size());
}

Alias alias_of_elements(BasicType element) {
  return element == BasicType::Boolean ? 0 : kElementTypes.find(static_cast<char>(element));
}

bool Loop::contains(const Block* block) const {
  const Loop* loop = block->loop;
  while (loop != nullptr && loop->depth > depth) loop = loop->parent;
  return loop == this;
}

void Block::set_dominator(Block* nearest) {
  dominator = nearest;
  far_dominator = dominator != nullptr ? dominator : this;
  if (dominator != nullptr) {
    // Myers's skew-binary ancestors: two jumps of equal length become one.
    const Block* far = dominator->far_dominator;
    dominator_depth = dominator->dominator_depth + 1;
    if (dominator->dominator_depth - far->dominator_depth == far->dominator_depth - far->far_dominator->dominator_depth)
      far_dominator = far->far_dominator;
  }
}

bool Block::dominates(const Block* other) const {
  while (other->dominator_depth > dominator_depth)
    other = other->far_dominator->dominator_depth >= dominator_depth ? other->far_dominator : other->dominator;
  return other == this;
}

u32 Block::index_of_predecessor(const Block* predecessor) const {
  return std::ranges::find(predecessors, predecessor) - predecessors.begin();
}

Block* common_dominator(Block* first, Block* second) {
  while (first != second) {
    if (first->dominator_depth < second->dominator_depth) std::swap(first, second);
    first = first->dominator;
  }
  return first;
}

Graph::~Graph() {
  for (Block* block : owned_blocks_) block->~Block();
}

Block* Graph::new_block(Block* dominator, float frequency) {
  auto* block = arena.make<Block>(static_cast<u32>(blocks.size()), frequency);
  block->set_dominator(dominator);
  blocks.push_back(block);
  owned_blocks_.push_back(block);
  return block;
}

Node* Graph::new_node(const Node& model, std::span<Node* const> inputs) {
  Node* node = arena.make<Node>(model);
  node->id = node_count++;
  node->inputs = arena.copy(inputs);
  return node;
}

void Graph::link(Block* from, Block* to) {
  from->successors.push_back(to);
  to->predecessors.push_back(from);
}

void Graph::apply_replacements() {
  const u32 mark = new_mark();
  const auto update = [mark](std::vector<Node*>& nodes) {
    std::erase_if(nodes, [](const Node* node) { return node->replacement != nullptr; });
    for (const Node* node : nodes) {
      for_each_use(*node, mark, [](Node*& use) {
        while (use->replacement != nullptr) use = use->replacement;
      });
    }
  };
  for (Block* block : blocks) {
    update(block->phis);
    update(block->nodes);
  }
}

void Graph::renumber() {
  u32 next_block = 0;
  node_count = 0;
  for (Block* block : blocks) {
    block->id = next_block++;
    for (Node* phi : block->phis) phi->id = node_count++;
    for (Node* node : block->nodes) node->id = node_count++;
  }
}

}  // namespace dewar::jit
