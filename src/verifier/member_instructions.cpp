// The rules of JVMS 4.10.1.9 for field accesses and calls, with the protected check of 4.10.1.8.
#include <ranges>

#include "verifier/checker.h"

namespace dewar::verifier {

Result<void> Checker::check_field_access(const Instruction& instruction) {
  const Bytecode opcode = instruction.opcode();
  const u16 index = instruction.pool_index();
  TRY(check_entry(index, any_of(Tag::Fieldref)));
  const Type value = types_.of_descriptor(descriptor_at(index));
  if (opcode == Bytecode::getstatic) return frame_.push(value);
  const bool is_load = opcode == Bytecode::getfield;
  if (!is_load) TRY(frame_.pop(value));
  if (opcode == Bytecode::putstatic) return {};

  const Type holder = types_.class_at(constants_.class_index_at(index));
  if (holder.is_array()) {
    return reporter_.reject("Expecting reference to class in class %s at constant pool index %u",
                            reporter_.class_name().c_str(), index);
  }
  const Type receiver = TRY(is_load ? frame_.pop_slot(holder) : pop_receiver_of_putfield(holder, index));
  if (!TRY(may_access(holder, index, receiver)))
    return reporter_.reject("Bad access to protected data in %s", name_of(opcode));
  return is_load ? frame_.push(value) : Result<void>();
}

// A constructor may set its class's own fields before it calls another constructor.
Result<Type> Checker::pop_receiver_of_putfield(Type holder, u16 index) {
  const auto is_the_field = [&](const MemberInfo& field) {
    return constants_.utf8_at(field.name) == name_at(index) &&
           constants_.utf8_at(field.descriptor) == descriptor_at(index);
  };
  const Type receiver = TRY(frame_.pop_any_slot());
  if (receiver == Kind::UninitializedThis && types_.are_same(holder, types_.self()) &&
      std::ranges::any_of(file_.fields, is_the_field))
    return types_.self();
  if (TRY(types_.is_assignable(receiver, holder))) return receiver;
  return reporter_.because_mismatch(reporter_.reject("Bad type on operand stack in putfield"), receiver, holder);
}

Result<void> Checker::check_invoke(const Instruction& instruction) {
  using enum Bytecode;
  const Bytecode opcode = instruction.opcode();
  const u16 index = instruction.pool_index();
  const bool may_name_interface = opcode != invokevirtual && file_.major_version >= kJava8;
  TRY(check_entry(index, opcode == invokedynamic     ? any_of(Tag::InvokeDynamic)
                         : opcode == invokeinterface ? any_of(Tag::InterfaceMethodref)
                         : may_name_interface        ? any_of(Tag::Methodref, Tag::InterfaceMethodref)
                                                     : any_of(Tag::Methodref)));
  parameters_.clear();
  const char* cursor = descriptor_at(index).data() + 1;
  while (*cursor != ')') {
    const Type parameter = types_.read_descriptor(cursor);
    parameters_.push_back(parameter);
    if (parameter.is_category2()) parameters_.push_back(parameter.tail());
  }
  const Type result = types_.read_descriptor(++cursor);
  TRY(check_invoke_operands(instruction, parameters_.size() + 1));

  const bool is_constructor = name_at(index).starts_with('<');
  if (is_constructor && (opcode != invokespecial || name_at(index) != "<init>"))
    return reporter_.reject("Illegal call to internal method");
  const bool has_receiver = opcode != invokestatic && opcode != invokedynamic;
  const Type holder = has_receiver ? types_.class_at(constants_.class_index_at(index)) : Type();
  if (opcode == invokespecial && !is_constructor) TRY(check_special_target(holder));

  for (size_t slot = parameters_.size(); slot-- > 0;) TRY(frame_.pop_slot(parameters_[slot]));
  if (has_receiver) TRY(is_constructor ? check_construction(holder, index) : pop_receiver(opcode, holder, index));
  if (result == Kind::Top) return {};
  if (is_constructor) return reporter_.reject("Return type must be void in <init> method");
  return frame_.push(result);
}

Result<void> Checker::check_invoke_operands(const Instruction& instruction, u32 argument_slots) {
  if (instruction.opcode() == Bytecode::invokeinterface) {
    if (operand_byte(3) != argument_slots)
      return reporter_.reject("Inconsistent args count operand in invokeinterface");
    if (operand_byte(4) != 0) return reporter_.reject("Fourth operand byte of invokeinterface must be zero");
  } else if (instruction.opcode() == Bytecode::invokedynamic && (operand_byte(3) != 0 || operand_byte(4) != 0)) {
    return reporter_.reject("Third and fourth operand bytes of invokedynamic must be zero");
  }
  return {};
}

// JVMS 4.9.2: invokespecial names this class, a superclass or a direct superinterface.
Result<void> Checker::check_special_target(Type holder) {
  if (types_.are_same(holder, types_.self()) || is_superclass_entry(holder)) return {};
  for (const u16 interface : file_.interfaces) {
    if (types_.are_same(holder, types_.class_at(interface))) return {};
  }
  if (!TRY(types_.is_assignable(types_.self(), holder)))
    return reporter_.reject("Bad invokespecial instruction: current class isn't assignable to reference class.");
  if (!types_.are_same(holder, kObject) && TRY(hierarchy_.is_interface(types_.name_of(holder))))
    return reporter_.reject(
        "Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.");
  return {};
}

Result<void> Checker::pop_receiver(Bytecode opcode, Type holder, u16 index) {
  const Type receiver = TRY(frame_.pop_slot(opcode == Bytecode::invokespecial ? types_.self() : holder));
  if (opcode != Bytecode::invokevirtual) return {};
  // An array's clone is public, though old compilers named Object's.
  if (receiver.is_array() && types_.are_same(holder, kObject) && name_at(index) == "clone") return {};
  if (TRY(may_access(holder, index, receiver))) return {};
  return reporter_.reject("Bad access to protected data in invokevirtual");
}

Result<void> Checker::check_construction(Type holder, u16 index) {
  const Type receiver = TRY(frame_.pop_reference());
  const bool is_this = receiver == Kind::UninitializedThis;
  if (is_this) {
    if (!types_.are_same(holder, types_.self()) && !is_superclass_entry(holder))
      return reporter_.reject("Bad <init> method call");
    frame_.locals_changed = true;
  } else if (receiver.kind() == Kind::Uninitialized) {
    // The `new` may lie ahead, unchecked as yet.
    const Type made = TRY(class_operand(Instruction(reporter_.bytecode, receiver.position())));
    if (!types_.are_same(holder, made)) return reporter_.reject("Call to wrong <init> method");
    if (!TRY(may_access(holder, index, made))) return reporter_.reject("Bad access to protected <init> method");
  } else {
    return reporter_.reject("Bad operand type when invoking <init>");
  }
  frame_.initialize(receiver, is_this ? types_.self() : holder);
  // A constructor that throws leaves its object neither as it was nor initialised, so a handler must suit both.
  if (frame_.locals_changed) TRY(check_handlers());
  if (is_this) frame_.is_this_uninitialized = false;
  return {};
}

Result<bool> Checker::may_access(Type holder, u16 index, Type receiver) {
  if (holder == types_.self() || holder.is_array() || types_.are_same(receiver, types_.self())) return true;
  if (!TRY(hierarchy_.is_protected_elsewhere({types_.name_of(holder), name_at(index), descriptor_at(index)})))
    return true;
  return types_.is_own_kind(receiver);
}

bool Checker::is_superclass_entry(Type type) const {
  return file_.super_class != 0 && types_.are_same(type, types_.class_at(file_.super_class));
}

}  // namespace dewar::verifier
