// What is known at the current position: the outcomes of tests, and the types of references.
#include "jit/build/emitter.h"

namespace dewar::jit {
namespace {

using enum Condition;

// Whether every pair from the two ranges gives the same answer.
template <typename T>
std::optional<bool> decide_ranges(Condition condition, T left_min, T left_max, T right_min, T right_max) {
  if (condition >= NoBits) {
    if (left_min != left_max || right_min != right_max) return std::nullopt;
    return ((left_min & right_min) == 0) == (condition == NoBits);
  }
  if (condition >= Below) {
    // A range that spans zero is not one range when it is read as unsigned.
    using Unsigned = std::make_unsigned_t<T>;
    const auto low = [](T min, T max) { return min < 0 && max >= 0 ? Unsigned{0} : static_cast<Unsigned>(min); };
    const auto high = [](T min, T max) { return min < 0 && max >= 0 ? ~Unsigned{0} : static_cast<Unsigned>(max); };
    return decide_ranges(static_cast<Condition>(static_cast<u8>(condition) - 4), low(left_min, left_max),
                         high(left_min, left_max), low(right_min, right_max), high(right_min, right_max));
  }
  const bool inverted = (static_cast<u8>(condition) & 1) != 0;
  if (condition <= NotEqual) {
    if (left_max < right_min || right_max < left_min) return inverted;
    if (left_min == left_max && right_min == right_max) return !inverted;
  } else if (condition <= GreaterEqual) {
    if (left_max < right_min) return !inverted;
    if (left_min >= right_max) return inverted;
  } else {
    if (left_min > right_max) return !inverted;
    if (left_max <= right_min) return inverted;
  }
  return std::nullopt;
}

void standardize(Test& test) {
  if (test.left->is_blockless() && !test.right->is_blockless())
    test = {arch::mirror(test.condition), test.right, test.left};
  if (test.condition > NotEqual || test.right->op != Op::Constant) return;
  const Node* left = test.left;
  if (left->op == Op::Select && left->input(2)->op == Op::Constant && left->input(3)->op == Op::Constant &&
      (left->input(2) == test.right || left->input(3) == test.right)) {
    const Test inner{left->condition, left->input(0), left->input(1)};
    test = (left->input(2) == test.right) == (test.condition == Equal) ? inner : inner.negated();
  } else if (left->is_binary(BinaryOp::And) && test.right->value == 0) {
    test = {test.condition == Equal ? NoBits : AnyBits, left->input(0), left->input(1)};
  }
}

// A test is remembered in whichever of its two senses comes first.
Node key_for(const Test& test, std::span<Node*, 2> inputs) {
  inputs[0] = test.left;
  inputs[1] = test.right;
  return {.op = Op::Branch, .condition = std::min(test.condition, test.negated().condition), .inputs = inputs};
}

ObjectType combine(ObjectType known, const ObjectType& more) {
  known.is_non_null |= more.is_non_null;
  if (more.type == nullptr || known.is_exact) return known;
  const bool better = known.type == nullptr || more.is_exact || !known.type->is_subtype_of(*more.type);
  // Of a class and an unrelated interface, the class says more.
  if (better && (known.type == nullptr || !more.type->is_interface() || more.type->is_subtype_of(*known.type))) {
    known.type = more.type;
    known.is_exact = more.is_exact;
  }
  return known;
}

}  // namespace

std::optional<bool> Emitter::decide(Test& test) {
  standardize(test);
  const auto& [condition, left, right] = test;
  if (is_floating(left->type)) return recall(test);
  if (left == right && condition < NoBits) return decide_ranges(condition, 0, 0, 0, 0);
  std::optional<bool> outcome;
  if (left->op == Op::Symbolic && right->op == Op::Symbolic) {
    outcome = condition == NotEqual;
  } else if (left->type == Type::Ref) {
    outcome = decide_references(test);
  } else if (left->type == Type::I32) {
    outcome = decide_ranges(condition, left->range.min, left->range.max, right->range.min, right->range.max);
  } else if (left->op == Op::Constant && right->op == Op::Constant) {
    outcome = decide_ranges(condition, left->value, left->value, right->value, right->value);
  }
  return outcome ? outcome : recall(test);
}

std::optional<bool> Emitter::decide_references(const Test& test) {
  Node* other = test.right->is_constant(0) ? test.left : test.left->is_constant(0) ? test.right : nullptr;
  if (other == nullptr || !is_reachable()) return std::nullopt;
  bool non_null = other->object.is_non_null;
  for (const TypeFact* fact = other->facts; fact != nullptr && !non_null; fact = fact->next)
    non_null = fact->known.is_non_null && fact->block->dominates(here.block);
  return non_null ? std::optional(test.condition == NotEqual) : std::nullopt;
}

std::optional<bool> Emitter::recall(const Test& test) {
  Node* inputs[2];
  const Node key = key_for(test, inputs);
  const Node* outcome = find(key);
  return outcome != nullptr ? std::optional((outcome->value != 0) == (key.condition == test.condition)) : std::nullopt;
}

void Emitter::learn(Test test) {
  if (!is_reachable()) return;
  if (test.left->type == Type::Ref && test.condition == NotEqual && test.right->is_constant(0))
    return learn_type(test.left, {.is_non_null = true});
  if (test.left->op == Op::ClassOf && test.condition == Equal && class_in(test.right) != nullptr)
    learn_type(test.left->input(0), {class_in(test.right), true, true});
  Node* inputs[2];
  const Node key = key_for(test, inputs);
  remember(graph.new_node(key, inputs), i32_constant(key.condition == test.condition ? 1 : 0), here.block);
  // A bounds check settles the two signed tests that library code often repeats.
  if (test.condition == Below && test.left->type == Type::I32 && test.right->range.min >= 0) {
    learn({Less, test.left, test.right});
    learn({GreaterEqual, test.left, i32_constant(0)});
  }
}

ObjectType Emitter::type_at(Node* object, const Block* block) {
  if (object->descriptor != nullptr)
    object->object.type = RuntimeView::trusted_class(*object->object.type, std::exchange(object->descriptor, nullptr));
  ObjectType known = object->object;
  for (const TypeFact* fact = object->facts; fact != nullptr && block != nullptr; fact = fact->next)
    if (fact->block->dominates(block)) known = combine(known, fact->known);
  const Class* type = known.type;
  while (type != nullptr && type->is_array()) type = type->component;
  known.is_exact |= type != nullptr && (type->is_primitive() || type->access.is_final());
  return known;
}

void Emitter::learn_type(Node* object, ObjectType known) {
  if (is_reachable() && !object->is_blockless())
    object->facts = graph.arena.make<TypeFact>(here.block, known, object->facts);
}

void Emitter::declare(Node* node, const Class& context, std::string_view descriptor) {
  if (node->type != Type::Ref || node->object.type != nullptr || node->is_blockless() || node->op == Op::Phi) return;
  node->descriptor = descriptor.data();
  node->object.type = const_cast<Class*>(&context);
}

}  // namespace dewar::jit
