// Arithmetic, with its constant folding and algebra.
#include <bit>

#include "jit/build/emitter.h"
#include "runtime/arithmetic.h"

namespace dewar::jit {
namespace {

using enum BinaryOp;

template <typename T>
std::optional<T> evaluate(BinaryOp op, T left, T right) {
  switch (op) {
    case Add: return left + right;
    case Sub: return left - right;
    case Mul: return left * right;
    case Div: return right != 0 ? std::optional(java::divide(left, right)) : std::nullopt;
    case Rem: return right != 0 ? std::optional(java::remainder(left, right)) : std::nullopt;
    default: break;
  }
  if constexpr (std::is_integral_v<T>) {
    switch (op) {
      case And: return left & right;
      case Or: return left | right;
      case Xor: return left ^ right;
      case Shl: return java::shift_left(left, static_cast<i32>(right));
      case Sar: return java::shift_right(left, static_cast<i32>(right));
      case Shr: return java::shift_right_unsigned(left, static_cast<i32>(right));
      default: break;
    }
  }
  return std::nullopt;
}

template <typename T>
T value_of(const Node* constant) {
  return Slot(constant->value).as<T>();
}

// Calls `action` with a value of the C++ type for `type`.
template <typename Action>
auto with_type(Type type, Action action) {
  switch (type) {
    case Type::I64: return action(i64{});
    case Type::F32: return action(float{});
    case Type::F64: return action(double{});
    default: return action(i32{});
  }
}

bool is_commutative(BinaryOp op) { return op == Add || op == Mul || op == And || op == Or || op == Xor; }

Range fit(i64 low, i64 high) {
  const bool fits = low == static_cast<i32>(low) && high == static_cast<i32>(high);
  return fits ? Range{static_cast<i32>(low), static_cast<i32>(high)} : Range{};
}

Range range_after(BinaryOp op, Range left, Range right) {
  const bool constant = right.min == right.max;
  const i32 count = right.min & 31;
  switch (op) {
    case Add: return fit(i64{left.min} + right.min, i64{left.max} + right.max);
    case Sub: return fit(i64{left.min} - right.max, i64{left.max} - right.min);
    case And:
      if (left.min < 0 && right.min < 0) return {};
      return {0, static_cast<i32>(std::min<u32>(left.min < 0 ? ~0U : left.max, right.min < 0 ? ~0U : right.max))};
    case Or:
    case Xor:
      if (left.min < 0 || right.min < 0) return {};
      return {0, static_cast<i32>((u64{1} << std::bit_width(static_cast<u32>(left.max | right.max))) - 1)};
    case Shl: return constant ? fit(i64{left.min} << count, i64{left.max} << count) : Range{};
    case Shr:
      if (left.min < 0) return constant && count != 0 ? Range{0, static_cast<i32>(~0U >> count)} : Range{};
      [[fallthrough]];
    case Sar:
      return constant ? Range{left.min >> count, left.max >> count}
                      : Range{std::min(left.min, 0), std::max(left.max, 0)};
    case Rem: return left.min >= 0 ? Range{0, right.min > 0 ? right.max - 1 : left.max} : Range{};
    default: return {};
  }
}

Type result_type(MachineType type) {
  switch (type) {
    case MachineType::I64: return Type::I64;
    case MachineType::F32: return Type::F32;
    case MachineType::F64: return Type::F64;
    default: return Type::I32;
  }
}

}  // namespace

Node* Emitter::binary(BinaryOp op, Node* left, i32 right) {
  return binary(op, left, constant(op >= Shl && op <= RotateRight ? Type::I32 : left->type, right));
}

Node* Emitter::binary(BinaryOp op, Node* left, Node* right) {
  if (left->op == Op::Constant && right->op == Op::Constant) {
    Node* folded = with_type(left->type, [&]<typename T>(T) -> Node* {
      const std::optional<T> result = evaluate(op, value_of<T>(left), value_of<T>(right));
      return result ? constant(left->type, Slot(*result).template as<i64>()) : nullptr;
    });
    if (folded != nullptr) return folded;
  }
  if (!is_floating(left->type)) {
    if (is_commutative(op) && left->op == Op::Constant) std::swap(left, right);
    if (Node* simpler = simplify_binary(op, left, right)) return simpler;
  }
  const Range range = left->type == Type::I32 ? range_after(op, left->range, right->range) : Range{};
  if (range.min == range.max) return i32_constant(range.min);
  return append({.op = Op::Binary, .type = left->type, .binary = op, .range = range}, {left, right});
}

Node* Emitter::simplify_binary(BinaryOp op, Node* left, Node* right) {
  const Type type = left->type;
  const i32 bits = type == Type::I64 ? 64 : 32;
  if (left == right && (op == Sub || op == Xor)) return constant(type, 0);
  if (right->op != Op::Constant) {
    // The two halves of a rotation.
    if (op == Or && left->is_binary(Shr)) std::swap(left, right);
    if (op == Or && left->is_binary(Shl) && right->is_binary(Shr) && left->input(0) == right->input(0) &&
        left->input(1)->op == Op::Constant && right->input(1)->op == Op::Constant &&
        (left->input(1)->value + right->input(1)->value) % bits == 0)
      return binary(RotateRight, left->input(0), right->input(1));
    return nullptr;
  }
  const i64 value = right->value;
  const bool is_power_of_two = value > 0 && std::has_single_bit(static_cast<u64>(value));
  switch (op) {
    case Sub: return binary(Add, left, constant(type, -value));
    case Add:
      if (left->is_binary(Add) && left->input(1)->op == Op::Constant)
        return binary(Add, left->input(0), constant(type, left->input(1)->value + value));
      [[fallthrough]];
    case Or:
    case Xor: return value == 0 ? left : nullptr;
    case Mul:
      if (value == 0) return right;
      return is_power_of_two ? binary(Shl, left, std::countr_zero(static_cast<u64>(value))) : nullptr;
    case And: {
      if (value == 0) return right;
      if (type == Type::I32 && (value == 0xff || value == 0xffff))
        return convert(value == 0xff ? MachineType::U8 : MachineType::U16, left);
      const bool covers = type == Type::I32 && value > 0 && (value & (value + 1)) == 0 &&
                          left->range.is_within(0, static_cast<i32>(value));
      return value == -1 || covers ? left : nullptr;
    }
    case Shl:
    case Sar:
    case Shr:
    case RotateRight: return value % bits == 0 ? left : nullptr;
    case Div: return value > 0 ? divide_by_constant(left, value) : nullptr;
    case Rem:
      if (value <= 0) return nullptr;
      if (is_power_of_two && type == Type::I32 && left->range.min >= 0)
        return binary(And, left, constant(type, value - 1));
      return binary(Sub, left, binary(Mul, divide_by_constant(left, value), right));
    default: return nullptr;
  }
}

// Granlund and Montgomery: for 2^(l-1) < d <= 2^l and m = 2^(N-1+l) / d + 1, the quotient of an N-bit n is
// (n * m >> N-1+l), plus one if n is negative.
Node* Emitter::divide_by_constant(Node* dividend, i64 divisor) {
  if (divisor == 1) return dividend;
  const i32 bits = dividend->type == Type::I64 ? 64 : 32;
  const i32 log = std::bit_width(static_cast<u64>(divisor - 1));
  Node* sign = binary(Sar, dividend, bits - 1);
  if (std::has_single_bit(static_cast<u64>(divisor)))
    return binary(Sar, binary(Add, dividend, binary(Shr, sign, bits - log)), log);
  Node* multiplier =
      i64_constant(static_cast<i64>((static_cast<unsigned __int128>(1) << (bits - 1 + log)) / divisor + 1));
  if (bits == 32) {
    Node* product = binary(Mul, convert(MachineType::I64, dividend), multiplier);
    return binary(Sub, convert(MachineType::I32, binary(Sar, product, 31 + log)), sign);
  }
  // The multiplier has wrapped to m - 2^64, which adding the dividend makes up for.
  return binary(Sub, binary(Sar, binary(Add, binary(MulHigh, dividend, multiplier), dividend), log - 1), sign);
}

Node* Emitter::unary(UnaryOp op, Node* operand) {
  if (operand->op == Op::Constant && !is_floating(operand->type)) {
    if (op == UnaryOp::Neg) return constant(operand->type, -operand->value);
    if (op == UnaryOp::LeadingZeros && operand->type == Type::I32)
      return i32_constant(std::countl_zero(static_cast<u32>(operand->value)));
  }
  return append({.op = Op::Unary, .type = operand->type, .unary = op}, {operand});
}

Node* Emitter::convert(MachineType to, Node* operand) {
  const Type type = result_type(to);
  Range range;
  if (arch::size_of(to) < 4) {
    const i32 span = 1 << 8 * arch::size_of(to);
    range.min = to == MachineType::I8 || to == MachineType::I16 ? -span / 2 : 0;
    range.max = range.min + span - 1;
    if (operand->range.is_within(range.min, range.max)) return operand;
    if (operand->op == Op::Constant) return i32_constant(((operand->value - range.min) & (span - 1)) + range.min);
    if (operand->op == Op::Convert && operand->input(0)->type == Type::I32 &&
        arch::size_of(operand->machine_type) >= arch::size_of(to))
      return convert(to, operand->input(0));
  } else if (operand->op == Op::Constant) {
    return with_type(operand->type, [&]<typename From>(From) {
      return with_type(type, [&]<typename To>(To) {
        return constant(type, Slot(java::convert<To>(value_of<From>(operand))).as<i64>());
      });
    });
  } else if (to == MachineType::I32 && operand->op == Op::Convert && operand->type == Type::I64 &&
             operand->input(0)->type == Type::I32) {
    return operand->input(0);
  }
  return append({.op = Op::Convert, .type = type, .machine_type = to, .range = range}, {operand});
}

Node* Emitter::bitcast(Type to, Node* operand) {
  if (operand->type == to) return operand;
  if (operand->op == Op::Bitcast) return operand->input(0);
  if (operand->op == Op::Constant)
    return constant(to, to == Type::F32 ? static_cast<u32>(operand->value) : operand->value);
  return append({.op = Op::Bitcast, .type = to}, {operand});
}

Node* Emitter::narrow(BasicType type, Node* value) {
  if (type == BasicType::Boolean) return binary(And, value, 1);
  return size_of(type) < 4 ? convert(machine_type_of(type), value) : value;
}

Node* Emitter::select(Test test, Node* if_true, Node* if_false) {
  if (const std::optional<bool> outcome = decide(test)) return *outcome ? if_true : if_false;
  if (if_true == if_false) return if_true;
  const Range range{std::min(if_true->range.min, if_false->range.min),
                    std::max(if_true->range.max, if_false->range.max)};
  return append({.op = Op::Select, .type = if_true->type, .condition = test.condition, .range = range},
                {test.left, test.right, if_true, if_false});
}

}  // namespace dewar::jit
