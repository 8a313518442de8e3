// Methods as a whole (JVMS 4.10.1.6), and every way for control to reach a stack map frame or to leave.
#include "verifier/checker.h"

namespace dewar::verifier {

std::expected<void, Rejection> verify(const ClassFile& file, bool is_hidden, Hierarchy& hierarchy) {
  return Checker(file, is_hidden, hierarchy).run();
}

std::expected<void, Rejection> Checker::run() {
  for (const MemberInfo& method : file_.methods) {
    const std::span<const u8> code = Attributes(method.attributes).find(constants_, "Code");
    if (!code.empty() && !check_method(method, CodeAttribute(code)).ok()) return std::unexpected(reporter_.take());
  }
  return {};
}

Result<void> Checker::check_method(const MemberInfo& method, const CodeAttribute& code) {
  reporter_.method = &method;
  reporter_.bytecode = code.bytecode;
  reporter_.bci = 0;
  frame_.reset(code.max_locals, code.max_stack);
  const u32 argument_slots = TRY(enter_method(method));
  TRY(layout_.scan(code.bytecode, reporter_));
  TRY(read_handlers(code));
  std::span<const u8> frames;
  for (const Attribute attribute : code.attributes) {
    const std::string_view name = constants_.utf8_at(attribute.name_index);
    if (name == "StackMapTable") frames = attribute.contents;
    if (name == "LocalVariableTable") TRY(check_variable_ranges(LocalVariableTable(attribute.contents.data())));
  }
  TRY(stack_map_.decode(frames, frame_, argument_slots));
  return check_instructions(code.bytecode);
}

// Sets up the initial frame, and gives the number of its locals.
Result<u32> Checker::enter_method(const MemberInfo& method) {
  u32 slots = 0;
  if (!file_.method_access(method).is_static()) {
    frame_.is_this_uninitialized = constants_.utf8_at(method.name) == "<init>" && file_.super_class != 0;
    TRY(frame_.set_local(slots++, frame_.is_this_uninitialized ? Kind::UninitializedThis : types_.self()));
  }
  const char* cursor = constants_.utf8_at(method.descriptor).data() + 1;
  while (*cursor != ')') {
    const Type parameter = types_.read_descriptor(cursor);
    TRY(frame_.set_local(slots, parameter));
    slots += parameter.is_category2() ? 2 : 1;
  }
  return_type_ = types_.read_descriptor(++cursor);
  return slots;
}

Result<void> Checker::read_handlers(const CodeAttribute& code) {
  handlers_.clear();
  next_handler_start_ = 0;
  for (const HandlerRow row : code.handlers) {
    if (!layout_.starts_instruction(row.start_bci))
      return reporter_.reject_format("Illegal exception table start_pc %u", row.start_bci);
    if (!layout_.is_boundary(row.end_bci))
      return reporter_.reject_format("Illegal exception table end_pc %u", row.end_bci);
    if (!layout_.starts_instruction(row.handler_bci))
      return reporter_.reject_format("Illegal exception table handler_pc %u", row.handler_bci);
    const Type caught = row.catch_type != 0 ? types_.class_at(row.catch_type) : kThrowable;
    if (!TRY(types_.is_assignable(caught, kThrowable))) {
      reporter_.bci = row.handler_bci;
      return reporter_.because_mismatch(
          reporter_.reject("Catch type is not a subclass of Throwable in exception handler %u", row.handler_bci),
          caught, kThrowable);
    }
    handlers_.push_back({row.start_bci, row.end_bci, row.handler_bci, caught});
  }
  return {};
}

Result<void> Checker::check_variable_ranges(LocalVariableTable table) {
  for (const LocalVariableRow row : table) {
    if (!layout_.starts_instruction(row.start_bci))
      return reporter_.reject_format("Illegal local variable table start_pc %u", row.start_bci);
    if (!layout_.is_boundary(row.start_bci + row.length))
      return reporter_.reject_format("Illegal local variable table length %u", row.length);
  }
  return {};
}

Result<void> Checker::check_instructions(std::span<const u8> bytecode) {
  std::span<const StackMap::Entry> frames_ahead = stack_map_.entries();
  const bool has_handlers = !handlers_.empty();
  bool is_reached = true;
  for (u32 bci = 0; bci < bytecode.size();) {
    reporter_.bci = bci;
    if (!frames_ahead.empty() && frames_ahead.front().bci == bci) {
      TRY(adopt_frame(frames_ahead.front(), is_reached));
      frames_ahead = frames_ahead.subspan(1);
    } else if (!is_reached) {
      return reporter_.reject("Expecting a stack map frame");
    }
    if (has_handlers && (frame_.locals_changed || bci == next_handler_start_)) TRY(check_handlers());
    const Instruction instruction(bytecode, bci);
    TRY(check_instruction(instruction));
    is_reached = instruction.falls_through();
    bci = instruction.next_bci();
  }
  reporter_.bci = bytecode.size();
  if (is_reached) return reporter_.reject("Control flow falls through code end");
  return {};
}

Result<void> Checker::adopt_frame(const StackMap::Entry& entry, bool is_reached) {
  if (is_reached) {
    if (const StackMap::Objection objection = TRY(stack_map_.compare(frame_, frame_.stack(), entry)))
      return reporter_.because(reporter_.reject("Instruction type does not match stack map"), *objection);
  }
  stack_map_.load(entry, frame_);
  return {};
}

// What a handler sees changes only with the locals, so most instructions need no check of their own.
Result<void> Checker::check_handlers() {
  const u32 bci = reporter_.bci;
  const bool checks_all = std::exchange(frame_.locals_changed, false);
  next_handler_start_ = UINT32_MAX;
  for (const Handler& handler : handlers_) {
    if (handler.start_bci > bci) {
      next_handler_start_ = std::min<u32>(next_handler_start_, handler.start_bci);
    } else if (checks_all ? bci < handler.end_bci : bci == handler.start_bci) {
      if (frame_.max_stack() == 0) return reporter_.reject("Operand stack overflow");
      TRY(check_flow(handler.handler_bci, {&handler.caught, 1},
                     "Stack map does not match the one at exception handler"));
    }
  }
  return {};
}

Result<void> Checker::check_flow(u32 target_bci, std::span<const Type> stack, const char* complaint) {
  const StackMap::Entry* target = stack_map_.find(target_bci);
  if (target == nullptr) {
    const auto offset = static_cast<i32>(target_bci - reporter_.bci);
    if (offset < -UINT16_MAX || offset > UINT16_MAX)
      return reporter_.reject("Illegal target of jump or branch (bci %u + offset %d)", reporter_.bci, offset);
    return reporter_.reject("Expecting a stackmap frame at branch target %d", static_cast<i32>(target_bci));
  }
  if (const StackMap::Objection objection = TRY(stack_map_.compare(frame_, stack, *target)))
    return reporter_.because(reporter_.reject("%s %u", complaint, target_bci), *objection);
  return {};
}

Result<void> Checker::check_branch(u32 target_bci) {
  return check_flow(target_bci, frame_.stack(), "Inconsistent stackmap frames at branch target");
}

Result<void> Checker::check_switch(const Instruction& instruction) {
  for (u32 offset = 1; file_.major_version < kJava7 && (instruction.bci() + offset) % 4 != 0; ++offset) {
    if (operand_byte(offset) != 0) return reporter_.reject("Nonzero padding byte in lookupswitch or tableswitch");
  }
  TRY(frame_.pop_slot(Kind::Int));
  const u32 count = instruction.case_count();
  for (u32 index = 1; index < count; ++index) {
    if (instruction.case_key(index - 1) >= instruction.case_key(index))
      return reporter_.reject("Bad lookupswitch instruction");
  }
  TRY(check_branch(instruction.default_target()));
  for (u32 index = 0; index < count; ++index) TRY(check_branch(instruction.case_target(index)));
  return {};
}

Result<void> Checker::check_return(Type returned) {
  if (return_type_ == Kind::Top) return reporter_.reject("Method does not expect a return value");
  if (TRY(types_.is_assignable(returned, return_type_))) return {};
  return reporter_.because_mismatch(reporter_.reject("Bad return type"), returned, return_type_);
}

Result<void> Checker::check_void_return() {
  if (return_type_ != Kind::Top) return reporter_.reject("Method expects a return value");
  if (frame_.is_this_uninitialized && constants_.utf8_at(reporter_.method->name) == "<init>")
    return reporter_.reject("Constructor must call super() or this() before return");
  return {};
}

}  // namespace dewar::verifier
