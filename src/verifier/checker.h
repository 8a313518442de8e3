// One pass over each method of a class, with buffers that last from one method to the next. The rules are in
// control_flow.cpp, instructions.cpp and member_instructions.cpp. A failed Result here is explained by the Reporter.
#pragma once

#include "classfile/bytecodes.h"
#include "verifier/stack_map.h"

namespace dewar::verifier {

class Checker : Pinned {
 public:
  Checker(const ClassFile& file, bool is_hidden, Hierarchy& hierarchy)
      : file_(file), constants_(file.constants()), hierarchy_(hierarchy), types_(file, is_hidden, hierarchy) {}

  std::expected<void, Rejection> run();

 private:
  struct Handler {
    u16 start_bci, end_bci, handler_bci;
    Type caught;
  };
  // A set of tags.
  static constexpr u32 any_of(auto... tags) { return ((1U << static_cast<u8>(tags)) | ...); }

  // control_flow.cpp
  Result<void> check_method(const MemberInfo& method, const CodeAttribute& code);
  Result<u32> enter_method(const MemberInfo& method);
  Result<void> read_handlers(const CodeAttribute& code);
  Result<void> check_variable_ranges(LocalVariableTable table);
  Result<void> check_instructions(std::span<const u8> bytecode);
  Result<void> adopt_frame(const StackMap::Entry& entry, bool is_reached);
  Result<void> check_handlers();
  Result<void> check_flow(u32 target_bci, std::span<const Type> stack, const char* complaint);
  Result<void> check_branch(u32 target_bci);
  Result<void> check_switch(const Instruction& instruction);
  Result<void> check_return(Type returned);
  Result<void> check_void_return();

  // instructions.cpp
  Result<void> check_instruction(const Instruction& instruction);
  Result<void> apply_fixed_effect(Bytecode opcode);
  Result<void> check_load(const Instruction& instruction);
  Result<void> check_store(const Instruction& instruction);
  Result<Type> pop_array(Bytecode opcode, char element);
  Result<void> check_array_load(Bytecode opcode);
  Result<void> check_array_store(Bytecode opcode);
  Result<void> check_constant(const Instruction& instruction);
  Result<void> check_new(const Instruction& instruction);
  Result<void> check_new_array(const Instruction& instruction);
  Result<void> check_new_multi_array(const Instruction& instruction);
  Result<void> check_entry(u16 index, u32 tags);
  Result<Type> class_operand(const Instruction& instruction);

  // member_instructions.cpp
  Result<void> check_field_access(const Instruction& instruction);
  Result<Type> pop_receiver_of_putfield(Type holder, u16 index);
  Result<void> check_invoke(const Instruction& instruction);
  Result<void> check_invoke_operands(const Instruction& instruction, u32 argument_slots);
  Result<void> check_special_target(Type holder);
  Result<void> pop_receiver(Bytecode opcode, Type holder, u16 index);
  Result<void> check_construction(Type holder, u16 index);
  Result<bool> may_access(Type holder, u16 index, Type receiver);
  bool is_superclass_entry(Type type) const;

  u8 operand_byte(u32 offset) const { return reporter_.bytecode[reporter_.bci + offset]; }
  std::string_view name_at(u16 index) const {
    return constants_.utf8_at(constants_.name_index_at(constants_.name_and_type_index_at(index)));
  }
  std::string_view descriptor_at(u16 index) const {
    return constants_.utf8_at(constants_.descriptor_index_at(constants_.name_and_type_index_at(index)));
  }

  const ClassFile& file_;
  const ConstantTable constants_;
  Hierarchy& hierarchy_;
  TypeSystem types_;
  Reporter reporter_{file_, types_};
  CodeLayout layout_;
  Frame frame_{types_, reporter_};
  StackMap stack_map_{constants_, types_, layout_, reporter_};

  Type return_type_;  // Top for void.
  std::vector<Handler> handlers_;
  u32 next_handler_start_ = 0;  // The nearest bci ahead at which a handler's range begins.
  std::vector<Type> parameters_;
};

}  // namespace dewar::verifier
