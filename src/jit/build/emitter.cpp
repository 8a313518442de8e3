// Value numbering, constants, memory and control flow.
#include "jit/build/emitter.h"

#include "object/library.h"

namespace dewar::jit {
namespace {

using Space = Access::Space;

u32 hash_of(const Node& node) {
  u64 hash = static_cast<u64>(node.op) << 8 | node.detail | u64{node.epoch} << 16;
  hash = hash * 31 + node.value;
  for (const Node* input : node.inputs) hash = hash * 131 + input->id;
  return hash * 0x9e37'79b9'7f4a'7c15 >> 40;
}

bool same_value(const Node& first, const Node& second) {
  return first.op == second.op && first.type == second.type && first.detail == second.detail &&
         first.value == second.value && first.epoch == second.epoch && first.access == second.access &&
         std::ranges::equal(first.inputs, second.inputs);
}

Range range_of(MachineType type) {
  switch (type) {
    case MachineType::I8: return {-128, 127};
    case MachineType::U8: return {0, 255};
    case MachineType::I16: return {-32768, 32767};
    case MachineType::U16: return {0, 65535};
    default: return {};
  }
}

}  // namespace

Emitter::Emitter(Graph& built, RuntimeView& view) : graph(built), runtime(view), here{built.new_block(nullptr, 1)} {}

Node* Emitter::find(const Node& key) {
  for (const Known* entry = known_[hash_of(key) % known_.size()]; entry != nullptr; entry = entry->next) {
    if (same_value(*entry->key, key) &&
        (entry->block == nullptr || (is_reachable() && entry->block->dominates(here.block))))
      return entry->result;
  }
  return nullptr;
}

void Emitter::remember(const Node* key, Node* result, Block* block) {
  Known*& head = known_[hash_of(*key) % known_.size()];
  head = graph.arena.make<Known>(key, result, block, head);
}

Node* Emitter::blockless(const Node& model) {
  if (Node* earlier = find(model)) return earlier;
  Node* node = graph.new_node(model, {});
  remember(node, node, nullptr);
  return node;
}

Node* Emitter::add_node(const Node& model, std::span<Node* const> inputs) {
  Node* node = graph.new_node(model, inputs);
  if (!is_reachable()) return node;
  node->block = here.block;
  here.block->nodes.push_back(node);
  if (node->has(kWrites)) clobber(node->has(kWritesAll) ? kAnyAlias : node->access.alias);
  return node;
}

Node* Emitter::append(const Node& model, std::span<Node* const> inputs) {
  const bool reusable = model.has(kPure) || (model.has(kReads) && model.access.alias != kAnyAlias);
  if (!reusable || !is_reachable()) return add_node(model, inputs);
  Node key = model;
  key.inputs = {const_cast<Node**>(inputs.data()), inputs.size()};
  if (Node* earlier = find(key)) return earlier;
  Node* node = add_node(model, inputs);
  remember(node, node, here.block);
  return node;
}

void Emitter::clobber(Alias alias) {
  if (alias == kAnyAlias) {
    here.epochs.fill(++last_epoch_);
  } else if (alias != kImmutable) {
    here.epochs[alias] = ++last_epoch_;
  }
}

Node* Emitter::constant(Type type, i64 bits) {
  if (type != Type::I32) return blockless({.op = Op::Constant, .type = type, .value = bits});
  const auto value = static_cast<i32>(bits);
  return blockless({.op = Op::Constant, .type = type, .value = value, .range = {value, value}});
}

Node* Emitter::constant(BasicType type, Slot value) {
  return type == BasicType::Reference ? object(value.ref()) : constant(jit::type_of(type), value.as<i64>());
}

Node* Emitter::object(Ref<> value) {
  if (!value) return null();
  return blockless({.op = Op::Symbolic,
                    .type = Type::Ref,
                    .slot_kind = SlotKind::Object,
                    .value = static_cast<i64>(bits_of_pointer(runtime.root_for(value))),
                    .object = {&value->type(), true, true}});
}

Node* Emitter::class_id(Class& type) {
  runtime.keep_alive(type);
  return blockless({.op = Op::Symbolic, .type = Type::I32, .slot_kind = SlotKind::Class, .value = type.id()});
}

Node* Emitter::method(Method& value) {
  if (value.holder != nullptr) runtime.keep_alive(*value.holder);
  const auto bits = static_cast<i64>(bits_of_pointer(&value));
  return blockless({.op = Op::Symbolic, .type = Type::I64, .slot_kind = SlotKind::Method, .value = bits});
}

Node* Emitter::function(const void* address) {
  const auto bits = static_cast<i64>(bits_of_pointer(address));
  return blockless({.op = Op::Symbolic, .type = Type::I64, .slot_kind = SlotKind::Function, .value = bits});
}

Ref<> Emitter::object_in(const Node* node) {
  return node->is_object() ? *pointer_from_bits<Ref<>>(node->value) : nullptr;
}

Class* Emitter::class_in(const Node* node) {
  return node->op == Op::Symbolic && node->slot_kind == SlotKind::Class ? &class_with_id(node->value) : nullptr;
}

// Fills the first of `inputs` with the address.
Node Emitter::access_model(Op op, BasicType type, const Location& location, std::span<Node*> inputs) {
  Node model{.op = op, .type = jit::type_of(type), .machine_type = machine_type_of(type), .value = location.offset};
  model.access = {.space = location.space, .alias = location.alias};
  model.epoch = location.alias < kAliasCount ? here.epochs[location.alias] : 0;
  u32 count = 0;
  if (location.space != Space::Thread) inputs[count++] = location.base;
  if (Node* index = location.index) {
    constexpr i64 kSmall = 1 << 16;
    if (index->op == Op::Constant && index->value >= 0 && index->value < kSmall && location.space != Space::Either) {
      model.value += index->value << location.shift;
    } else {
      model.access.is_indexed = true;
      model.access.shift = location.shift;
      inputs[count++] = index;
    }
  }
  model.inputs = inputs.first(count);
  return model;
}

Node* Emitter::load(BasicType type, const Location& location) {
  Node* inputs[2];
  Node model = access_model(Op::Load, type, location, inputs);
  model.range = range_of(model.machine_type);
  if (type == BasicType::Boolean && location.alias != kAnyAlias) model.range = {0, 1};
  return append(model, model.inputs);
}

Node* Emitter::store(BasicType type, const Location& location, Node* value) {
  if (!is_reachable()) return nullptr;
  Node* inputs[3];
  Node model = access_model(Op::Store, type, location, inputs);
  model.type = Type::Void;
  const size_t count = model.inputs.size();
  // The store itself truncates.
  const bool truncated = value->op == Op::Convert && value->input(0)->type == Type::I32 && value->type == Type::I32 &&
                         arch::size_of(value->machine_type) >= size_of(type);
  inputs[count] = truncated ? value->input(0) : value;
  Node* node = add_node(model, {inputs, count + 1});

  const Range fitting = range_of(model.machine_type);
  if (location.alias == kAnyAlias || !value->range.is_within(fitting.min, fitting.max)) return node;
  const Node load = access_model(Op::Load, type, location, inputs);
  remember(graph.new_node(load, load.inputs), value, here.block);
  return node;
}

Node* Emitter::atomic(Op op, BasicType type, const Location& location, std::initializer_list<Node*> operands) {
  Node* inputs[4];
  const Node model = access_model(op, type, location, inputs);
  std::ranges::copy(operands, inputs + model.inputs.size());
  return add_node(model, {inputs, model.inputs.size() + operands.size()});
}

Node* Emitter::class_of(Node* object) {
  const ObjectType known = type_of(object);
  return known.is_exact ? class_id(*known.type) : append({.op = Op::ClassOf, .type = Type::I32}, {object});
}

Node* Emitter::length_of(Node* array) {
  if (array->op == Op::NewArray) return array->input(1);
  if (const Ref<> known = object_in(array); known && known->type().is_array())
    return i32_constant(known.as<Array>()->length);
  Node* length = load(BasicType::Int, {Space::Heap, array, Array::kLengthOffset, kImmutable});
  length->range.min = 0;
  return length;
}

Block* Emitter::finish(const Node& model, std::initializer_list<Node*> inputs) {
  append(model, inputs);
  return std::exchange(here.block, nullptr);
}

Position Emitter::successor(Block* from, float probability) {
  if (from == nullptr) return {};
  Block* block = graph.new_block(from, from->frequency * probability);
  Graph::link(from, block);
  return {block, here.epochs};
}

Position Emitter::split(Test test, float probability) {
  if (!is_reachable()) return {};
  if (const std::optional<bool> outcome = decide(test)) return *outcome ? Position{} : std::exchange(here, {});
  Block* from = finish({.op = Op::Branch, .condition = test.condition}, {test.left, test.right});
  const Position holds = successor(from, probability);
  here = successor(from, 1 - probability);
  learn(test.negated());
  const Position fails = std::exchange(here, holds);
  learn(test);
  return fails;
}

void Emitter::guard(Test test, Trap trap, FrameState* state) {
  if (const std::optional<bool> outcome = decide(test)) {
    if (!*outcome) deoptimize(trap, state);
    return;
  }
  append({.op = Op::Guard, .condition = test.condition, .trap = trap, .state = state}, {test.left, test.right});
  learn(test);
}

void Emitter::deoptimize(Trap trap, FrameState* state) { finish({.op = Op::Deoptimize, .trap = trap, .state = state}); }

void Emitter::merge(std::span<const Position> positions) {
  Block* dominator = positions[0].block;
  float frequency = 0;
  for (const Position& position : positions) {
    dominator = common_dominator(dominator, position.block);
    frequency += position.block->frequency;
  }
  Position merged{graph.new_block(dominator, frequency), positions[0].epochs};
  ++last_epoch_;
  for (const Position& position : positions) {
    for (Alias alias = 0; alias < kAliasCount; ++alias)
      merged.epochs[alias] = position.epochs[alias] == merged.epochs[alias] ? merged.epochs[alias] : last_epoch_;
    here.block = position.block;
    Graph::link(finish({.op = Op::Goto}), merged.block);
  }
  here = merged;
}

Node* Emitter::phi(std::span<Node* const> values) {
  Node* node = graph.new_node({.op = Op::Phi, .type = values[0]->type, .block = here.block}, values);
  here.block->phis.push_back(node);
  return node;
}

void Emitter::start_loop(Block* dominator, float iterations) {
  constexpr float kMaxFrequency = 1e9;
  Block* before = finish({.op = Op::Goto});
  here.block = graph.new_block(dominator, std::min(before->frequency * iterations, kMaxFrequency));
  Graph::link(before, here.block);
  clobber(kAnyAlias);
}

}  // namespace dewar::jit
