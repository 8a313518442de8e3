// Constants, locals, the operand stack and arithmetic.
#include <functional>

#include "interpreter/handler.h"
#include "runtime/arithmetic.h"
#include "runtime/instruction_errors.h"

namespace dewar::interpreter {
namespace {

HANDLER(nop) { NEXT(1); }

template <auto Value>
HANDLER(constant) {
  *sp = Value;
  sp += kSlotsOf<decltype(Value)>;
  NEXT(1);
}

template <u32 Length>
HANDLER(push_immediate) {
  *sp++ = pc[1].word;
  NEXT(Length);
}

HANDLER(ldc_primitive) {
  *sp = link_of(pc).primitive;
  sp += result_slots_of(pc);
  NEXT(length_of(pc));
}

HANDLER(ldc_reference) {
  *sp++ = *link_of(pc).reference;
  NEXT(length_of(pc));
}

template <u32 Slots, u32 Length>
HANDLER(load) {
  *sp = locals[pc->operand];
  sp += Slots;
  NEXT(Length);
}

template <u32 Slots, u32 Length>
HANDLER(store) {
  sp -= Slots;
  locals[pc->operand] = *sp;
  NEXT(Length);
}

template <u32 Length>
HANDLER(increment) {
  locals[pc->operand] = locals[pc->operand].as<i32>() + pc[1].word;
  NEXT(Length);
}

template <u32 Slots>
HANDLER(pop) {
  sp -= Slots;
  NEXT(1);
}

// Copies the top `Count` slots to below the `Under` slots beneath them.
template <i32 Count, i32 Under>
HANDLER(duplicate) {
  for (i32 index = 1; index <= Count + Under; ++index) sp[Count - index] = sp[-index];
  if constexpr (Under > 0) {
    for (i32 index = 0; index < Count; ++index) sp[index - Count - Under] = sp[index];
  }
  sp += Count;
  NEXT(1);
}

HANDLER(swap) {
  std::swap(sp[-1], sp[-2]);
  NEXT(1);
}

template <typename T, auto Operation, typename Right = T>
HANDLER(binary) {
  Slot* left = sp - kSlotsOf<Right> - kSlotsOf<T>;
  const auto result = Operation(left->as<T>(), left[kSlotsOf<T>].template as<Right>());
  *left = result;
  sp = left + kSlotsOf<std::remove_const_t<decltype(result)>>;
  NEXT(1);
}

template <typename T, auto Operation>
HANDLER(unary) {
  Slot* operand = sp - kSlotsOf<T>;
  const auto result = Operation(operand->as<T>());
  *operand = result;
  sp = operand + kSlotsOf<std::remove_const_t<decltype(result)>>;
  NEXT(1);
}

COLD_HANDLER(throw_division_by_zero) { THROW(raise_division_by_zero(thread)); }

template <typename T, auto Operation>
HANDLER(integer_division) {
  if ((sp - kSlotsOf<T>)->template as<T>() == 0) [[unlikely]]
    CONTINUE_IN(throw_division_by_zero);
  CONTINUE_IN(binary<T, Operation>);
}

template <typename T, i32 Unordered = 0>
i32 compare(T left, T right) {
  if (left > right) return 1;
  if (left < right) return -1;
  return left == right ? 0 : Unordered;
}

template <typename From, typename To>
constexpr Handler kConvert = unary<From, java::convert<To, From>>;

template <auto Operation>
void install_for_each_type(Op first) {
  install(first, {binary<i32, Operation>, binary<i64, Operation>, binary<float, Operation>, binary<double, Operation>});
}

template <auto Operation>
void install_for_integers(Op first) {
  install(first, {binary<i32, Operation>, binary<i64, Operation>});
}

void install_arithmetic() {
  using namespace java;
  install_for_each_type<std::plus{}>(Op::iadd);
  install_for_each_type<std::minus{}>(Op::isub);
  install_for_each_type<std::multiplies{}>(Op::imul);
  install(Op::idiv, {integer_division<i32, divide<i32>>, integer_division<i64, divide<i64>>,
                     binary<float, divide<float>>, binary<double, divide<double>>});
  install(Op::irem, {integer_division<i32, java::remainder<i32>>, integer_division<i64, java::remainder<i64>>,
                     binary<float, java::remainder<float>>, binary<double, java::remainder<double>>});
  constexpr std::negate kNegate;
  install(Op::ineg, {unary<i32, kNegate>, unary<i64, kNegate>, unary<float, kNegate>, unary<double, kNegate>});
  install(Op::ishl, {binary<i32, shift_left<i32>>, binary<i64, shift_left<i64>, i32>, binary<i32, shift_right<i32>>,
                     binary<i64, shift_right<i64>, i32>, binary<i32, shift_right_unsigned<i32>>,
                     binary<i64, shift_right_unsigned<i64>, i32>});
  install_for_integers<std::bit_and{}>(Op::iand);
  install_for_integers<std::bit_or{}>(Op::ior);
  install_for_integers<std::bit_xor{}>(Op::ixor);
  install(Op::i2l, {kConvert<i32, i64>, kConvert<i32, float>, kConvert<i32, double>, kConvert<i64, i32>,
                    kConvert<i64, float>, kConvert<i64, double>, kConvert<float, i32>, kConvert<float, i64>,
                    kConvert<float, double>, kConvert<double, i32>, kConvert<double, i64>, kConvert<double, float>,
                    kConvert<i32, i8>, kConvert<i32, u16>, kConvert<i32, i16>});
  install(Op::lcmp, {binary<i64, compare<i64>>, binary<float, compare<float, -1>>, binary<float, compare<float, 1>>,
                     binary<double, compare<double, -1>>, binary<double, compare<double, 1>>});
}

}  // namespace

void install_value_handlers() {
  install(Op::nop, {nop, constant<0>, constant<-1>, constant<0>, constant<1>, constant<2>, constant<3>, constant<4>,
                    constant<5>, constant<i64{0}>, constant<i64{1}>, constant<0.0F>, constant<1.0F>, constant<2.0F>,
                    constant<0.0>, constant<1.0>, push_immediate<2>, push_immediate<3>});
  install(Op::ldc_primitive, {ldc_primitive, ldc_reference});
  install(Op::load_first, {load<1, 1>, load<1, 2>, load<1, 4>, load<2, 1>, load<2, 2>, load<2, 4>});
  install(Op::store_first, {store<1, 1>, store<1, 2>, store<1, 4>, store<2, 1>, store<2, 2>, store<2, 4>});
  install(Op::iinc, {increment<3>});
  install(Op::iinc_wide, {increment<6>});
  install(Op::pop, {pop<1>, pop<2>, duplicate<1, 0>, duplicate<1, 1>, duplicate<1, 2>, duplicate<2, 0>, duplicate<2, 1>,
                    duplicate<2, 2>, swap});
  install_arithmetic();
}

}  // namespace dewar::interpreter
