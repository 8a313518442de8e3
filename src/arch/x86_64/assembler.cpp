// Moves, control flow, atomics and frames. The baseline is x86-64-v2.
#include "arch/x86_64/encoder.h"

namespace dewar::arch {

using enum MachineType;
using Kind = Operand::Kind;

bool has_fused_multiply_add() { return cpu_has(Xbyak::util::Cpu::tFMA); }

u32 cpu_features() {
  using Cpu = Xbyak::util::Cpu;
  u32 features = 0;
  for (const Cpu::Type& feature : std::initializer_list<Cpu::Type>{Cpu::tBMI1, Cpu::tBMI2, Cpu::tLZCNT, Cpu::tFMA})
    features = features << 1 | (cpu_has(feature) ? 1 : 0);
  return features;
}

Assembler::Assembler()
    : encoder_(std::make_unique<Encoder>(std::make_unique_for_overwrite<u8[]>(Encoder::kCapacity))) {}

Assembler::~Assembler() = default;

void Assembler::reset() {
  encoder_->reset();
  encoder_->labels.clear();
  encoder_->fixups.clear();
  encoder_->frame_size_fields.clear();
}

u32 Assembler::offset() const { return encoder_->getSize(); }

std::span<const u8> Assembler::finish() {
  if (Xbyak::GetError() != 0) return {};
  for (const Encoder::Fixup& fixup : encoder_->fixups)
    encoder_->rewrite(fixup.at, offset_of(fixup.target) - fixup.origin, 4);
  return {encoder_->getCode(), offset()};
}

Label Assembler::new_label() {
  encoder_->labels.push_back(Encoder::kUnbound);
  return {static_cast<u32>(encoder_->labels.size() - 1)};
}

void Assembler::bind(Label label) { encoder_->labels[label.id] = offset(); }

void Assembler::alias(Label label, Label other) { encoder_->labels[label.id] = Encoder::kAlias | other.id; }

u32 Assembler::offset_of(Label label) const {
  const u32 entry = encoder_->labels[label.id];
  return entry != Encoder::kUnbound && entry >= Encoder::kAlias ? offset_of({entry - Encoder::kAlias}) : entry;
}

void Assembler::align(u32 alignment) { encoder_->nop(align_up(offset(), alignment) - offset()); }

void Assembler::move(Register to, Register from) {
  Encoder& x = *encoder_;
  if (to == from) return;
  if (Encoder::is_vector(to)) {
    Encoder::is_vector(from) ? x.movaps(Encoder::vector(to), Encoder::vector(from))
                             : x.movq(Encoder::vector(to), Encoder::quad(from));
  } else {
    Encoder::is_vector(from) ? x.movq(Encoder::quad(to), Encoder::vector(from))
                             : x.mov(Encoder::quad(to), Encoder::quad(from));
  }
}

void Assembler::move_immediate(Register to, i64 bits) {
  Encoder& x = *encoder_;
  if (!Encoder::is_vector(to)) {
    bits == 0 ? x.xor_(Encoder::word(I32, to), Encoder::word(I32, to)) : x.mov(Encoder::quad(to), bits);
  } else if (bits == 0) {
    x.xorps(Encoder::vector(to), Encoder::vector(to));
  } else {
    move_immediate(kSecondTemporary, bits);
    move(to, kSecondTemporary);
  }
}

void Assembler::load(MachineType type, Register to, Address from) {
  Encoder& x = *encoder_;
  const Xbyak::Address source = x.memory(type, from);
  if (Encoder::is_vector(to)) {
    size_of(type) == 4 ? x.movss(Encoder::vector(to), source) : x.movsd(Encoder::vector(to), source);
  } else if (size_of(type) >= 4) {
    x.mov(Encoder::sized(type, to), source);
  } else if (type == I8 || type == I16) {
    x.movsx(Encoder::word(I32, to), source);
  } else {
    x.movzx(Encoder::word(I32, to), source);
  }
}

void Assembler::store(MachineType type, Address to, Operand from) {
  Encoder& x = *encoder_;
  const Xbyak::Address target = x.memory(type, to);
  if (from.kind == Kind::Immediate) {
    const u32 unused_bits = size_of(type) < 4 ? 32 - 8 * size_of(type) : 0;
    x.mov(target, i64{from.immediate << unused_bits >> unused_bits});
  } else if (Encoder::is_vector(from.reg)) {
    size_of(type) == 4 ? x.movss(target, Encoder::vector(from.reg)) : x.movsd(target, Encoder::vector(from.reg));
  } else {
    x.mov(target, Encoder::sized(type, from.reg));
  }
}

void Assembler::load_address(Register to, Address address) {
  encoder_->lea(Encoder::quad(to), encoder_->memory(I64, address));
}

Assembler::Encoder::Flags Assembler::Encoder::compare(const Comparison& comparison) {
  using enum Condition;
  const auto& [type, left, condition, right] = comparison;
  if (is_floating(type)) {
    // An unordered result reads as "below", so ordered tests must look above and unordered ones below.
    const bool swap = condition == Less || condition == LessEqual || condition == Above || condition == AboveEqual;
    const Xbyak::Xmm first = vector((swap ? right : left).reg);
    const Xbyak::Xmm second = vector((swap ? left : right).reg);
    type == F32 ? ucomiss(first, second) : ucomisd(first, second);
    constexpr Flags kFloatFlags[] = {kEqual,      kNotEqual, kAbove,      kAboveEqual, kAbove,
                                     kAboveEqual, kBelow,    kBelowEqual, kBelow,      kBelowEqual};
    return kFloatFlags[static_cast<u8>(condition)];
  }
  const bool tests_bits = condition >= NoBits;
  with(type, left, [&](const Xbyak::Operand& first) {
    if (right.kind != Kind::Immediate) {
      with(type, right, [&](const Xbyak::Operand& second) {
        if (!tests_bits) return cmp(first, second);
        second.isREG() ? test(first, second.getReg()) : test(second, first.getReg());
      });
    } else if (tests_bits) {
      test(first, right.immediate);
    } else if (right.immediate == 0 && first.isREG()) {
      test(first, first.getReg());
    } else {
      cmp(first, right.immediate);
    }
  });
  constexpr Flags kFlags[] = {kEqual, kNotEqual,   kLess,  kGreaterEqual, kGreater, kLessEqual,
                              kBelow, kAboveEqual, kAbove, kBelowEqual,   kEqual,   kNotEqual};
  return kFlags[static_cast<u8>(condition)];
}

void Assembler::jump(Label target) {
  if (encoder_->try_short_jump(0xeb, target)) return;
  encoder_->db(0xe9);
  encoder_->refer_to(target, offset() + 4);
}

void Assembler::jump(Operand target) {
  encoder_->with(I64, target, [this](const Xbyak::Operand& operand) { encoder_->jmp(operand); });
}

void Assembler::branch(const Comparison& comparison, Label target) {
  Encoder& x = *encoder_;
  const Encoder::Flags flags = x.compare(comparison);
  if (is_floating(comparison.type) && comparison.condition == Condition::Equal)
    return x.skip_if(Encoder::kParity, [&] { x.jump_if(flags, target); });
  x.jump_if(flags, target);
  if (is_floating(comparison.type) && comparison.condition == Condition::NotEqual) x.jump_if(Encoder::kParity, target);
}

void Assembler::jump_table(Register index, std::span<const Label> targets) {
  Encoder& x = *encoder_;
  const Label table = new_label();
  x.lea(x.r11, x.ptr[x.rip + 0]);
  x.fixups.push_back({offset() - 4, offset(), table});
  x.movsxd(x.rax, x.dword[x.r11 + Encoder::quad(index) * 4]);
  x.add(x.rax, x.r11);
  x.jmp(x.rax);
  bind(table);
  for (const Label target : targets) x.refer_to(target, offset_of(table));
}

void Assembler::select(const Comparison& comparison, Register to, Operand if_true, Operand if_false) {
  Encoder& x = *encoder_;
  const Encoder::Flags flags = x.compare(comparison);
  if (if_true.kind == Kind::Immediate && if_false.kind == Kind::Immediate && if_true.immediate >= 0 &&
      if_false.immediate >= 0 && if_true.immediate + if_false.immediate == 1) {
    x.db(0x0f);  // setcc al
    x.db(0x90 | (flags ^ if_false.immediate));
    x.db(0xc0);
    return x.movzx(Encoder::word(I32, to), x.al);
  }
  // Immediates are zero-extended, and moved in a way that keeps the flags.
  const auto place = [&](Register reg, const Operand& value) {
    if (value.kind == Kind::Immediate) return x.mov(Encoder::word(I32, reg), value.immediate);
    move(reg, value.reg);
  };
  const bool true_in_place = if_true.is(to);
  const Operand& moved = true_in_place ? if_false : if_true;
  const Register source = moved.kind == Kind::Immediate ? kTemporary : moved.reg;
  place(source, moved);
  place(to, true_in_place ? if_true : if_false);
  // Xbyak names each condition's cmov, so emit cmovo and set the condition in its opcode.
  x.cmovo(Encoder::quad(to), Encoder::quad(source));
  x.rewrite(offset() - 2, 0x40 | (flags ^ static_cast<int>(true_in_place)), 1);
}

void Assembler::call(Operand target) {
  encoder_->with(I64, target, [this](const Xbyak::Operand& operand) { encoder_->call(operand); });
}

void Assembler::trap() { encoder_->ud2(); }

void Assembler::compare_and_exchange(MachineType type, Address address, Operand expected, Register value) {
  expected.kind == Kind::Immediate ? move_immediate(kTemporary, expected.immediate) : move(kTemporary, expected.reg);
  encoder_->last_atomic = offset();
  encoder_->lock();
  encoder_->cmpxchg(encoder_->memory(type, address), Encoder::word(type, value));
}

void Assembler::exchange(MachineType type, Address address, Register value) {
  move(kTemporary, value);
  encoder_->last_atomic = offset();
  encoder_->xchg(encoder_->memory(type, address), Encoder::word(type, kTemporary));
}

void Assembler::fetch_and_add(MachineType type, Address address, Register value) {
  move(kTemporary, value);
  encoder_->last_atomic = offset();
  encoder_->lock();
  encoder_->xadd(encoder_->memory(type, address), Encoder::word(type, kTemporary));
}

u32 Assembler::offset_of_last_atomic() const { return encoder_->last_atomic; }

void Assembler::fence(bool store_load) {
  if (!store_load) return;
  // Cheaper than mfence, on a line that is below anything the frame uses.
  encoder_->lock();
  encoder_->add(encoder_->memory(I32, {kStackPointer, -64}), 0);
}

void Assembler::spin_wait() { encoder_->pause(); }

namespace {
constexpr u32 kPlaceholderSize = 0x1000;  // Forces a 32-bit field.
}

void Assembler::enter_frame(u32 size) {
  encoder_->sub(encoder_->rsp, size != 0 ? size : kPlaceholderSize);
  if (size == 0) encoder_->frame_size_fields.push_back(offset() - 4);
}

void Assembler::leave_frame(u32 size) {
  encoder_->add(encoder_->rsp, size != 0 ? size : kPlaceholderSize);
  if (size == 0) encoder_->frame_size_fields.push_back(offset() - 4);
}

void Assembler::set_frame_size(u32 size) {
  for (const u32 field : encoder_->frame_size_fields) encoder_->rewrite(field, size, 4);
}

void Assembler::return_to_caller() { encoder_->ret(); }

void Assembler::push_return_address(Address address) { encoder_->push(encoder_->memory(I64, address)); }

}  // namespace dewar::arch
