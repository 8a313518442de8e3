// The rules of JVMS 4.10.1.9 for instructions that name no field or method.
#include "classfile/names.h"
#include "verifier/checker.h"

namespace dewar::verifier {
namespace {

// What an instruction on primitive values pops, in that order, and then pushes. Top is nothing.
struct FixedEffect {
  Kind popped[2];
  Kind pushed;
};

consteval FixedEffect parse_effect(std::string_view effect) {
  if (effect.contains('?') || effect.contains('A')) return {};
  FixedEffect parsed{};
  const size_t colon = effect.find(':');
  for (size_t end = colon, count = 0; end > 0; ++count) {
    parsed.popped[count] = kind_of_primitive(effect[end - 1]);
    end -= Type(parsed.popped[count]).is_category2() ? 2 : 1;
  }
  if (colon + 1 < effect.size()) parsed.pushed = kind_of_primitive(effect[colon + 1]);
  return parsed;
}

constexpr FixedEffect kFixedEffects[] = {
#define BYTECODE(name, length, effect) parse_effect(effect),
#include "classfile/bytecodes.def"
#undef BYTECODE
};

// In the order of the array loads, and of the array stores.
constexpr std::string_view kArrayElements = "IJFDLBCS";
constexpr char kAnyElement = '*';
constexpr u8 kFirstArrayTypeCode = 4, kLastArrayTypeCode = 11;

constexpr u32 distance(Bytecode from, Bytecode to) { return static_cast<u32>(to) - static_cast<u32>(from); }

bool has_elements(Type array, char element) {
  if (element == kAnyElement) return array.is_array();
  if (element == 'L') return array.is_array_of_references();
  return array == array_of_primitive(element) || (element == 'B' && array == array_of_primitive('Z'));
}

}  // namespace

Result<void> Checker::check_instruction(const Instruction& instruction) {
  using enum Bytecode;
  const Bytecode opcode = instruction.opcode();
  switch (opcode) {
    case aconst_null: return frame_.push_slot(Kind::Null);
    case ldc ... ldc2_w: return check_constant(instruction);
    case aload: return frame_.push_slot(TRY(frame_.reference_local(instruction.local())));
    case iload ... dload: return check_load(instruction);
    case astore: return frame_.set_local(instruction.local(), TRY(frame_.pop_reference()));
    case istore ... dstore: return check_store(instruction);
    case iinc: return frame_.check_primitive_local(instruction.local(), Kind::Int);
    case iaload ... saload: return check_array_load(opcode);
    case iastore ... sastore: return check_array_store(opcode);
    case pop ... pop2: return frame_.discard(1 + distance(pop, opcode));
    case dup ... dup2_x2: return frame_.duplicate(1 + distance(dup, opcode) / 3, distance(dup, opcode) % 3);
    case swap: return frame_.swap();
    case if_acmpeq ... if_acmpne: TRY(frame_.pop_reference()); [[fallthrough]];
    case ifnull ... ifnonnull: TRY(frame_.pop_reference()); return check_branch(instruction.branch_target());
    case ifeq ... if_icmple: TRY(apply_fixed_effect(opcode)); [[fallthrough]];
    case goto_:
    case goto_w: return check_branch(instruction.branch_target());
    case tableswitch ... lookupswitch: return check_switch(instruction);
    case jsr:
    case jsr_w:
    case ret: return reporter_.reject("Bad instruction: %x", static_cast<u32>(opcode));
    case ireturn ... dreturn: return check_return(TRY(frame_.pop(kFixedEffects[static_cast<u8>(opcode)].popped[0])));
    case areturn: return check_return(TRY(frame_.pop_reference()));
    case return_: return check_void_return();
    case getstatic ... putfield: return check_field_access(instruction);
    case invokevirtual ... invokedynamic: return check_invoke(instruction);
    case new_: return check_new(instruction);
    case newarray ... anewarray: return check_new_array(instruction);
    case multianewarray: return check_new_multi_array(instruction);
    case arraylength: TRY(pop_array(opcode, kAnyElement)); return frame_.push_slot(Kind::Int);
    case athrow: TRY(frame_.pop_slot(kThrowable)); return {};
    case checkcast ... instanceof: {
      const Type tested = TRY(class_operand(instruction));
      TRY(frame_.pop_slot(kObject));
      return frame_.push_slot(opcode == checkcast ? tested : Kind::Int);
    }
    case monitorenter ... monitorexit: TRY(frame_.pop_reference()); return {};
    default: return apply_fixed_effect(opcode);
  }
}

Result<void> Checker::apply_fixed_effect(Bytecode opcode) {
  const FixedEffect& effect = kFixedEffects[static_cast<u8>(opcode)];
  for (const Kind popped : effect.popped) {
    if (popped != Kind::Top) TRY(frame_.pop_whole(popped));
  }
  return effect.pushed != Kind::Top ? frame_.push(effect.pushed) : Result<void>();
}

Result<void> Checker::check_load(const Instruction& instruction) {
  const Type type = kFixedEffects[static_cast<u8>(instruction.opcode())].pushed;
  TRY(frame_.check_primitive_local(instruction.local(), type));
  return frame_.push(type);
}

Result<void> Checker::check_store(const Instruction& instruction) {
  const Type type = kFixedEffects[static_cast<u8>(instruction.opcode())].popped[0];
  return frame_.set_local(instruction.local(), TRY(frame_.pop_whole(type)));
}

Result<Type> Checker::pop_array(Bytecode opcode, char element) {
  const Type array = TRY(frame_.pop_reference());
  if (array == Kind::Null || has_elements(array, element)) return array;
  return reporter_.because(reporter_.reject("Bad type on operand stack in %s", name_of(opcode)),
                           "Invalid type: " + types_.describe(array));
}

Result<void> Checker::check_array_load(Bytecode opcode) {
  const char element = kArrayElements[distance(Bytecode::iaload, opcode)];
  TRY(frame_.pop_slot(Kind::Int));
  const Type array = TRY(pop_array(opcode, element));
  if (element != 'L') return frame_.push(kind_of_primitive(element));
  return frame_.push_slot(array == Kind::Null ? array : array.component());
}

Result<void> Checker::check_array_store(Bytecode opcode) {
  const char element = kArrayElements[distance(Bytecode::iastore, opcode)];
  TRY(frame_.pop_whole(element == 'L' ? kObject : kind_of_primitive(element)));
  TRY(frame_.pop_slot(Kind::Int));
  TRY(pop_array(opcode, element));
  return {};
}

Result<void> Checker::check_constant(const Instruction& instruction) {
  using enum Tag;
  const u16 index = instruction.pool_index();
  const bool is_wide = instruction.opcode() == Bytecode::ldc2_w;
  const u32 plain_tags =
      is_wide ? any_of(Long, Double) : any_of(Integer, Float, String, Class, MethodHandle, MethodType);
  if (constants_.has(index, Dynamic)) {
    const Type type = types_.of_descriptor(descriptor_at(index));
    if (type.is_category2() == is_wide) return frame_.push(type);
  }
  TRY(check_entry(index, plain_tags));
  switch (constants_.tag_at(index)) {
    case Integer: return frame_.push(Kind::Int);
    case Float: return frame_.push(Kind::Float);
    case Long: return frame_.push(Kind::Long);
    case Double: return frame_.push(Kind::Double);
    case String: return frame_.push(library_type("java/lang/String"));
    case Class: return frame_.push(library_type("java/lang/Class"));
    case MethodType: return frame_.push(library_type("java/lang/invoke/MethodType"));
    default: return frame_.push(library_type("java/lang/invoke/MethodHandle"));
  }
}

// The frame cannot already hold this instruction's type: it would have had to on the first arrival too.
Result<void> Checker::check_new(const Instruction& instruction) {
  if (TRY(class_operand(instruction)).is_array()) return reporter_.reject("Illegal new instruction");
  return frame_.push_slot({Kind::Uninitialized, instruction.bci()});
}

Result<void> Checker::check_new_array(const Instruction& instruction) {
  Type array;
  if (instruction.opcode() == Bytecode::newarray) {
    if (operand_byte(1) < kFirstArrayTypeCode || operand_byte(1) > kLastArrayTypeCode)
      return reporter_.reject("Illegal newarray instruction");
    array = array_of_primitive(static_cast<char>(instruction.element_type()));
  } else {
    const Type component = TRY(class_operand(instruction));
    if (component.dimensions() == kMaxArrayDimensions)
      return reporter_.reject("Illegal anewarray instruction, array has more than 255 dimensions");
    array = component.with_dimensions(component.dimensions() + 1);
  }
  TRY(frame_.pop_slot(Kind::Int));
  return frame_.push_slot(array);
}

Result<void> Checker::check_new_multi_array(const Instruction& instruction) {
  const Type array = TRY(class_operand(instruction));
  const u32 lengths = instruction.dimensions();
  if (!array.is_array()) return reporter_.reject("Illegal constant pool index in multianewarray instruction");
  if (lengths == 0 || lengths > array.dimensions())
    return reporter_.reject("Illegal dimension in multianewarray instruction: %u", lengths);
  for (u32 popped = 0; popped < lengths; ++popped) TRY(frame_.pop_slot(Kind::Int));
  return frame_.push_slot(array);
}

Result<void> Checker::check_entry(u16 index, u32 tags) {
  if (index == 0 || index >= constants_.size())
    return reporter_.reject("Illegal constant pool index %u in class %s", index, reporter_.class_name().c_str());
  if ((tags >> constants_.tag_number_at(index) & 1) != 0) return {};
  return reporter_.reject("Illegal type at constant pool entry %u in class %s", index, reporter_.class_name().c_str());
}

Result<Type> Checker::class_operand(const Instruction& instruction) {
  TRY(check_entry(instruction.pool_index(), any_of(Tag::Class)));
  return types_.class_at(instruction.pool_index());
}

}  // namespace dewar::verifier
