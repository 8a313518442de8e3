// Arithmetic and conversions, with Java's results where the instructions give others.
#include "arch/x86_64/encoder.h"
#include "base/check.h"

namespace dewar::arch {
namespace {

using enum MachineType;
using Kind = Operand::Kind;
using Cpu = Xbyak::util::Cpu;

constexpr Register kRcx{1};
constexpr Register kRdx{2};

bool is_commutative(BinaryOp op) { return op != BinaryOp::Sub && op != BinaryOp::Div; }

template <typename Encoder>
void floating_binary(Assembler& assembler, Encoder& x, BinaryOp op, MachineType type, Register to, Register left,
                     Operand right) {
  if (right.is(to) && to != left) {
    if (is_commutative(op)) {
      right = std::exchange(left, to);
    } else {
      assembler.move(kFloatTemporary, to);
      right = kFloatTemporary;
    }
  }
  assembler.move(to, left);
  const Xbyak::Xmm result = Encoder::vector(to);
  x.with(type, right, [&](const Xbyak::Operand& operand) {
    switch (op) {
      case BinaryOp::Add: return type == F32 ? x.addss(result, operand) : x.addsd(result, operand);
      case BinaryOp::Sub: return type == F32 ? x.subss(result, operand) : x.subsd(result, operand);
      case BinaryOp::Mul: return type == F32 ? x.mulss(result, operand) : x.mulsd(result, operand);
      case BinaryOp::Div: return type == F32 ? x.divss(result, operand) : x.divsd(result, operand);
      default: DEWAR_UNREACHABLE();
    }
  });
}

// The instructions that work on rdx:rax. rdx may be in use, so it waits in the floating-point temporary.
template <typename Encoder>
void double_width(Assembler& assembler, Encoder& x, BinaryOp op, MachineType type, Register to, Register left,
                  const Operand& right) {
  const Xbyak::Reg32e low = Encoder::word(type, kTemporary);
  const Xbyak::Reg32e other = Encoder::word(type, kSecondTemporary);
  if (right.kind == Kind::Immediate) {
    x.mov(other, right.immediate);
  } else {
    x.with(type, right, [&](const Xbyak::Operand& operand) { x.mov(other, operand); });
  }
  assembler.move(kTemporary, left);
  if (to != kRdx) assembler.move(kFloatTemporary, kRdx);
  if (op == BinaryOp::MulHigh) {
    x.imul(other);
  } else if (op == BinaryOp::UMulHigh) {
    x.mul(other);
  } else {
    // MIN_VALUE / -1 would fault; -x / 1 has the results that Java wants.
    x.cmp(other, -1);
    x.skip_if(Encoder::kNotEqual, [&] {
      x.neg(low);
      x.neg(other);
    });
    type == I64 ? x.cqo() : x.cdq();
    x.idiv(other);
  }
  assembler.move(to, op == BinaryOp::Div ? kTemporary : kRdx);
  if (to != kRdx) assembler.move(kRdx, kFloatTemporary);
}

template <typename Encoder>
void shift(Assembler& assembler, Encoder& x, BinaryOp op, MachineType type, Register to, Register left,
           const Operand& count) {
  const auto emit = [&](Register target, const auto& amount) {
    const Xbyak::Reg32e value = Encoder::word(type, target);
    switch (op) {
      case BinaryOp::Shl: return x.shl(value, amount);
      case BinaryOp::Sar: return x.sar(value, amount);
      case BinaryOp::Shr: return x.shr(value, amount);
      default: return x.ror(value, amount);
    }
  };
  if (count.kind == Kind::Immediate) {
    assembler.move(to, left);
    return emit(to, count.immediate & (type == I64 ? 63 : 31));
  }
  if (op != BinaryOp::RotateRight && cpu_has(Cpu::tBMI2)) {
    const Xbyak::Reg32e result = Encoder::word(type, to);
    const Xbyak::Reg32e value = Encoder::word(type, left);
    const Xbyak::Reg32e amount = Encoder::word(type, count.reg);
    if (op == BinaryOp::Shl) return x.shlx(result, value, amount);
    return op == BinaryOp::Sar ? x.sarx(result, value, amount) : x.shrx(result, value, amount);
  }
  assembler.move(kTemporary, left);
  assembler.move(kSecondTemporary, kRcx);
  assembler.move(kRcx, count.reg);
  emit(kTemporary, x.cl);
  assembler.move(kRcx, kSecondTemporary);
  assembler.move(to, kTemporary);
}

template <typename Encoder>
void two_address(Assembler& assembler, Encoder& x, BinaryOp op, MachineType type, Register to, Register left,
                 Operand right) {
  const Xbyak::Reg32e result = Encoder::word(type, to);
  if (op == BinaryOp::Add && to != left && right.kind != Kind::Memory)
    return x.lea(result, x.memory(I64, {left, right.immediate, right.reg}));
  if (op == BinaryOp::Mul && right.kind == Kind::Immediate)
    return x.imul(result, Encoder::word(type, left), right.immediate);
  if (right.is(to) && to != left) {
    if (op == BinaryOp::Sub) {
      x.neg(result);
      op = BinaryOp::Add;
    }
    right = std::exchange(left, to);
  }
  assembler.move(to, left);
  const auto emit = [&](const auto& operand) {
    switch (op) {
      case BinaryOp::Add: return x.add(result, operand);
      case BinaryOp::Sub: return x.sub(result, operand);
      case BinaryOp::And: return x.and_(result, operand);
      case BinaryOp::Or: return x.or_(result, operand);
      default: return x.xor_(result, operand);
    }
  };
  if (right.kind == Kind::Immediate) return emit(static_cast<u32>(right.immediate));
  x.with(type, right,
         [&](const Xbyak::Operand& operand) { op == BinaryOp::Mul ? x.imul(result, operand) : emit(operand); });
}

template <typename Encoder>
void floating_unary(Assembler& assembler, Encoder& x, UnaryOp op, MachineType type, Register to, Register from) {
  // Copying first also ends any dependence on the old value of `to`.
  assembler.move(to, from);
  const Xbyak::Xmm value = Encoder::vector(to);
  if (op == UnaryOp::Sqrt) return type == F32 ? x.sqrtss(value, value) : x.sqrtsd(value, value);
  if (op == UnaryOp::Neg || op == UnaryOp::Abs) {
    const u64 sign = u64{1} << (8 * size_of(type) - 1);
    assembler.move_immediate(kFloatTemporary, op == UnaryOp::Neg ? sign : sign - 1);
    const Xbyak::Xmm mask = Encoder::vector(kFloatTemporary);
    return op == UnaryOp::Neg ? x.xorps(value, mask) : x.andps(value, mask);
  }
  const u8 mode = op == UnaryOp::Floor ? 1 : op == UnaryOp::Ceil ? 2 : 0;
  x.roundsd(value, value, mode);
}

// NaN gives 0, and anything out of range the nearest limit. The instruction gives MIN_VALUE for all of those.
template <typename Encoder>
void truncate(Encoder& x, MachineType to_type, Register to, MachineType from_type, Register from) {
  const Xbyak::Reg32e result = Encoder::word(to_type, to);
  const Xbyak::Xmm value = Encoder::vector(from);
  const Xbyak::Xmm zero = Encoder::vector(kFloatTemporary);
  from_type == F32 ? x.cvttss2si(result, value) : x.cvttsd2si(result, value);
  x.cmp(result, 1);
  x.skip_if(Encoder::kNoOverflow, [&] {
    x.xor_(x.eax, x.eax);
    x.xorps(zero, zero);
    from_type == F32 ? x.ucomiss(value, zero) : x.ucomisd(value, zero);
    x.cmovp(result, Encoder::word(to_type, kTemporary));
    x.skip_if(Encoder::kBelowEqual, [&] { x.not_(result); });
  });
}

}  // namespace

void Assembler::binary(BinaryOp op, MachineType type, Register to, Register left, Operand right) {
  if (is_floating(type)) return floating_binary(*this, *encoder_, op, type, to, left, right);
  switch (op) {
    case BinaryOp::Div:
    case BinaryOp::Rem:
    case BinaryOp::MulHigh:
    case BinaryOp::UMulHigh: return double_width(*this, *encoder_, op, type, to, left, right);
    case BinaryOp::Shl:
    case BinaryOp::Sar:
    case BinaryOp::Shr:
    case BinaryOp::RotateRight: return shift(*this, *encoder_, op, type, to, left, right);
    default: return two_address(*this, *encoder_, op, type, to, left, right);
  }
}

void Assembler::unary(UnaryOp op, MachineType type, Register to, Register from) {
  Encoder& x = *encoder_;
  if (is_floating(type)) return floating_unary(*this, x, op, type, to, from);
  const Xbyak::Reg32e result = Encoder::word(type, to);
  const Xbyak::Reg32e value = Encoder::word(type, from);
  const Xbyak::Reg32e if_zero = Encoder::word(type, kTemporary);
  const u32 bits = 8 * size_of(type);
  switch (op) {
    case UnaryOp::Neg: move(to, from); return x.neg(result);
    case UnaryOp::ByteSwap: move(to, from); return x.bswap(result);
    case UnaryOp::PopCount: return x.popcnt(result, value);
    case UnaryOp::LeadingZeros:
      if (cpu_has(Cpu::tLZCNT)) return x.lzcnt(result, value);
      x.mov(if_zero, 2 * bits - 1);
      x.bsr(result, value);
      x.cmovz(result, if_zero);
      return x.xor_(result, bits - 1);
    case UnaryOp::TrailingZeros:
      if (cpu_has(Cpu::tBMI1)) return x.tzcnt(result, value);
      x.mov(if_zero, bits);
      x.bsf(result, value);
      return x.cmovz(result, if_zero);
    default: DEWAR_UNREACHABLE();
  }
}

void Assembler::fused_multiply_add(MachineType type, Register to, Register left, Register right, Register addend) {
  const Xbyak::Xmm sum = Encoder::vector(kFloatTemporary);
  move(kFloatTemporary, addend);
  type == F32 ? encoder_->vfmadd231ss(sum, Encoder::vector(left), Encoder::vector(right))
              : encoder_->vfmadd231sd(sum, Encoder::vector(left), Encoder::vector(right));
  move(to, kFloatTemporary);
}

void Assembler::convert(MachineType to_type, Register to, MachineType from_type, Register from) {
  Encoder& x = *encoder_;
  if (is_floating(to_type)) {
    const Xbyak::Xmm result = Encoder::vector(to);
    if (is_floating(from_type)) {
      move(to, from);
      return to_type == F32 ? x.cvtsd2ss(result, result) : x.cvtss2sd(result, result);
    }
    x.xorps(result, result);
    const Xbyak::Reg32e value = Encoder::word(from_type, from);
    return to_type == F32 ? x.cvtsi2ss(result, value) : x.cvtsi2sd(result, value);
  }
  if (is_floating(from_type)) return truncate(x, to_type, to, from_type, from);
  switch (to_type) {
    case I64: return x.movsxd(Encoder::quad(to), Encoder::word(I32, from));
    case I32: return zero_extend(to, from);
    case I8:
    case I16: return x.movsx(Encoder::word(I32, to), Encoder::sized(to_type, from));
    default: return x.movzx(Encoder::word(I32, to), Encoder::sized(to_type, from));
  }
}

void Assembler::zero_extend(Register to, Register from) {
  const Xbyak::Reg32 result(to.code);
  Encoder::is_vector(from) ? encoder_->movd(result, Encoder::vector(from))
                           : encoder_->mov(result, Xbyak::Reg32(from.code));
}

}  // namespace dewar::arch
