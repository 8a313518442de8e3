// A macro-assembler with the same interface on every CPU, so that stubs and the quick back end are written once.
//
// Operations take three operands, any of which may be the same register. Those marked "clobbers" may change both
// temporaries; no other touches a register that it was not given. Nothing emitted depends on where it is placed.
#pragma once

#include <memory>
#include <span>

#include "arch/machine.h"
#include "registers.h"

namespace dewar::arch {

// base + (index << shift) + offset. With no base, the offset is from the start of the code being assembled.
struct Address {
  Address operator+(i32 more) const { return {base, offset + more, index, shift}; }

  Register base;
  i32 offset = 0;
  Register index;
  u8 shift = 0;
};

struct Operand {
  enum class Kind : u8 { Register, Immediate, Memory };

  Operand(Register value) : kind(Kind::Register), reg(value) {}
  Operand(i32 value) : kind(Kind::Immediate), immediate(value) {}
  Operand(Address value) : kind(Kind::Memory), address(value) {}

  bool is(Register other) const { return kind == Kind::Register && reg == other; }

  Kind kind;
  Register reg;
  i32 immediate = 0;
  Address address;
};

// `left` is no immediate, and at most one side is memory. Floating-point operands are registers.
struct Comparison {
  Comparison negated() const { return {type, left, negate(condition, is_floating(type)), right}; }

  MachineType type;
  Operand left;
  Condition condition;
  Operand right;
};

struct Label {
  u32 id;
};

bool has_fused_multiply_add();
// The optional instructions that the assembler uses on this CPU, as bits.
u32 cpu_features();

class Assembler : Pinned {
 public:
  Assembler();
  ~Assembler();

  void reset();
  u32 offset() const;
  // Resolves the labels. Empty if the code grew too large.
  std::span<const u8> finish();

  Label new_label();
  void bind(Label label);
  // Makes `label` mean the same place as `other`, which may be bound later.
  void alias(Label label, Label other);
  u32 offset_of(Label label) const;
  void align(u32 alignment);

  // Copies all 64 bits, also between general and floating-point registers.
  void move(Register to, Register from);
  void move_immediate(Register to, i64 bits);  // Clobbers, if `to` is a floating-point register.
  // The access is the first instruction of these, and of a branch on memory, so a fault table can name it.
  void load(MachineType type, Register to, Address from);
  void store(MachineType type, Address to, Operand from);
  void load_address(Register to, Address address);

  // Clobbers for Div, Rem, the high multiplies, and shifts by a register. There is no floating-point Rem.
  void binary(BinaryOp op, MachineType type, Register to, Register left, Operand right);
  void unary(UnaryOp op, MachineType type, Register to, Register from);  // Clobbers.
  void fused_multiply_add(MachineType type, Register to, Register left, Register right, Register addend);
  // As Java's casts do. A narrow `to_type` truncates and extends again. Clobbers.
  void convert(MachineType to_type, Register to, MachineType from_type, Register from);
  void zero_extend(Register to, Register from);

  void jump(Label target);
  void jump(Operand target);
  void branch(const Comparison& comparison, Label target);
  // `index` is in range. Clobbers.
  void jump_table(Register index, std::span<const Label> targets);
  // Compares and selects integers. Immediates are zero-extended. Clobbers.
  void select(const Comparison& comparison, Register to, Operand if_true, Operand if_false);
  void call(Operand target);
  void trap();

  // Sequentially consistent. They leave the old value in kTemporary, which only `expected` may be.
  void compare_and_exchange(MachineType type, Address address, Operand expected, Register value);
  void exchange(MachineType type, Address address, Register value);
  void fetch_and_add(MachineType type, Address address, Register value);
  u32 offset_of_last_atomic() const;  // Of the instruction that may fault.
                                      // `store_load` is the one ordering that acquire and release accesses do not give.
  void fence(bool store_load);
  void spin_wait();

  // A frame is the return address with `size` bytes below it. `size` may be given later, to set_frame_size.
  void enter_frame(u32 size = 0);
  void leave_frame(u32 size = 0);
  void set_frame_size(u32 size);
  void return_to_caller();
  // Makes it look as though the instruction before `address` had called here.
  void push_return_address(Address address);

 private:
  class Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace dewar::arch
