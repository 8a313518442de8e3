// The dispatch on opcodes, and the instructions that only compute.
#include "jit/build/method_builder.h"
#include "jit/leaf_functions.h"

namespace dewar::jit {
namespace {

using enum Bytecode;

constexpr Type kNumericTypes[] = {Type::I32, Type::I64, Type::F32, Type::F64};

u32 after(Bytecode first, Bytecode opcode) { return static_cast<u32>(opcode) - static_cast<u32>(first); }

BasicType element_type(u32 number) { return static_cast<BasicType>("IJFDLBCS"[number]); }

Type type_with_letter(char letter) { return type_of(static_cast<BasicType>(letter)); }

}  // namespace

void MethodBuilder::build_instruction() {
  const Bytecode opcode = instruction_.opcode();
  if (instruction_.is_load()) {
    Node* value = local(instruction_.local());
    return value != nullptr ? push(value) : fail("reads an unset local");
  }
  if (instruction_.is_store()) {
    local(instruction_.local()) = pop(type_of(instruction_.local_type()));
    return;
  }
  if (opcode == checkcast || opcode == instanceof) return build_type_check();
  if (op_of(cell()) == dewar::Op::link) return emit_.deoptimize(Trap::Unreached, state_before());
  if (instruction_.is_invoke()) return build_invoke();
  if (instruction_.is_conditional_branch()) return build_conditional_branch();
  if (instruction_.is_return()) return build_return();
  if (instruction_.is_goto()) return jump_to(instruction_.branch_target());
  if (instruction_.is_switch()) return build_switch();
  if (in_range(opcode, getstatic, putfield)) return build_field_access();
  if (in_range(opcode, aconst_null, ldc2_w)) return build_constant();
  if (in_range(opcode, iaload, saload)) return build_element_load(element_type(after(iaload, opcode)));
  if (in_range(opcode, iastore, sastore)) return build_element_store(element_type(after(iastore, opcode)));
  if (in_range(opcode, Bytecode::pop, swap)) return build_stack_operation();
  if (in_range(opcode, iadd, i2s)) return build_arithmetic();
  if (in_range(opcode, lcmp, dcmpg)) return build_comparison();
  if (in_range(opcode, new_, anewarray) || opcode == multianewarray) return build_allocation();
  if (opcode == nop) return;

  Node* object = pop();
  require_non_null(object);
  switch (opcode) {
    case arraylength: return push(emit_.length_of(object));
    case athrow: return dispatch_exception(object);
    case monitorenter: return enter_monitor(object, state_in_call());
    default: return exit_monitor(object, state_before());
  }
}

void MethodBuilder::build_constant() {
  const Bytecode opcode = instruction_.opcode();
  if (opcode == aconst_null) return push(emit_.null());
  if (opcode <= iconst_5) return push(emit_.i32_constant(static_cast<i32>(after(iconst_0, opcode))));
  if (opcode <= lconst_1) return push(emit_.i64_constant(after(lconst_0, opcode)));
  if (opcode <= fconst_2) return push(emit_.constant(BasicType::Float, static_cast<float>(after(fconst_0, opcode))));
  if (opcode <= dconst_1) return push(emit_.constant(BasicType::Double, static_cast<double>(after(dconst_0, opcode))));
  if (opcode <= sipush) return push(emit_.i32_constant(instruction_.immediate()));
  const BasicType type = constant_type_at(*body_.pool, instruction_.pool_index());
  const Link& link = link_of(cell());
  push(type == BasicType::Reference ? emit_.object(*link.reference) : emit_.constant(type, link.primitive));
}

void MethodBuilder::build_stack_operation() {
  const Bytecode opcode = instruction_.opcode();
  Node** top = stack_top();
  if (opcode == swap) return std::swap(top[-1], top[-2]);
  if (opcode <= pop2) {
    depth_ -= after(Bytecode::pop, opcode) + 1;
    return;
  }
  const u32 count = after(dup, opcode) / 3 + 1;
  Node** insertion = top - count - after(dup, opcode) % 3;
  std::copy_backward(insertion, top, top + count);
  std::copy_n(top, count, insertion);
  depth_ += count;
}

void MethodBuilder::build_arithmetic() {
  const Bytecode opcode = instruction_.opcode();
  if (opcode == iinc) {
    Node*& variable = local(instruction_.local());
    if (variable == nullptr) return fail("reads an unset local");
    variable = emit_.binary(BinaryOp::Add, variable, instruction_.immediate());
    return;
  }
  const std::string_view effect = stack_effect_of(opcode);
  const Type type = type_with_letter(effect[0]);
  if (opcode >= i2l) {
    constexpr MachineType kNarrow[] = {MachineType::I8, MachineType::U16, MachineType::I16};
    const MachineType to =
        opcode >= i2b ? kNarrow[after(i2b, opcode)] : machine_type_of(type_with_letter(effect.back()));
    return push(emit_.convert(to, pop(type)));
  }
  if (in_range(opcode, ineg, dneg)) return push(emit_.unary(UnaryOp::Neg, pop(type)));

  using enum BinaryOp;
  constexpr BinaryOp kOfEveryType[] = {Add, Sub, Mul, Div, Rem};
  constexpr BinaryOp kOfIntegers[] = {Shl, Sar, Shr, And, Or, Xor};
  const BinaryOp op = opcode < ineg ? kOfEveryType[after(iadd, opcode) / 4] : kOfIntegers[after(ishl, opcode) / 2];
  Node* right = pop(in_range(opcode, ishl, lushr) ? Type::I32 : type);
  Node* left = pop(type);
  if (op == Rem && is_floating(type)) return push(remainder(left, right));
  if ((op == Div || op == Rem) && !is_floating(type))
    require({Condition::NotEqual, right, emit_.constant(type, 0)}, RuntimeFunction::ThrowDivisionByZero);
  push(emit_.binary(op, left, right));
}

// A float's remainder is exact, so it is the same as a double's.
Node* MethodBuilder::remainder(Node* left, Node* right) {
  if (left->type == Type::F64) return call_leaf(Type::F64, leaf::address_of(leaf::remainder), {left, right});
  return emit_.convert(MachineType::F32,
                       remainder(emit_.convert(MachineType::F64, left), emit_.convert(MachineType::F64, right)));
}

void MethodBuilder::build_comparison() {
  const Bytecode opcode = instruction_.opcode();
  const Type type = kNumericTypes[1 + (after(lcmp, opcode) + 1) / 2];
  Node* right = pop(type);
  Node* left = pop(type);
  // The test that `comparison <condition> 0` stands for.
  const auto test_for = [&](Condition condition) {
    const bool unordered_is_less = opcode == fcmpl || opcode == dcmpl;
    const bool holds_for_less = condition == Condition::Less || condition == Condition::LessEqual;
    if (opcode != lcmp && condition > Condition::NotEqual && holds_for_less == unordered_is_less)
      condition = static_cast<Condition>(static_cast<u8>(condition) + 4);
    return Test{condition, left, right};
  };
  const Instruction next(body_.bytecode, next_bci_);
  if (in_range(next.opcode(), ifeq, ifle) && flow_.block_at(next_bci_) == BytecodeFlow::kUnreached)
    return branch(test_for(static_cast<Condition>(after(ifeq, next.opcode()))), next_bci_);
  for (const auto& [condition, result] : {std::pair(Condition::Less, -1), std::pair(Condition::Greater, 1)}) {
    const Position rest = emit_.split(test_for(condition), 0.5F);
    defer_with(emit_.i32_constant(result));
    emit_.here = rest;
  }
  push(emit_.i32_constant(0));
}

void MethodBuilder::build_conditional_branch() {
  const Bytecode opcode = instruction_.opcode();
  const bool has_two_operands = in_range(opcode, if_icmpeq, if_acmpne);
  Node* right = has_two_operands ? pop() : opcode >= ifnull ? emit_.null() : emit_.i32_constant(0);
  const u32 number = opcode >= ifnull ? after(ifnull, opcode) : after(ifeq, opcode) % 6;
  branch({static_cast<Condition>(number), pop(), right}, bci_);
}

}  // namespace dewar::jit
