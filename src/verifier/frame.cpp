#include "verifier/frame.h"

namespace dewar::verifier {

void Frame::reset(u16 max_locals, u16 max_stack) {
  if (locals_.size() < max_locals) locals_.resize(max_locals);
  if (stack_.size() < max_stack) stack_.resize(max_stack);
  max_locals_ = max_locals;
  max_stack_ = max_stack;
  depth_ = 0;
  is_this_uninitialized = false;
  replace_locals(0);
}

std::span<Type> Frame::replace_locals(u32 count) {
  for (u32 index = count; index < locals_used_; ++index) locals_[index] = Kind::Top;
  locals_used_ = count;
  locals_changed = true;
  return {locals_.data(), count};
}

Result<Type> Frame::check_operand(Type found, Type wanted) {
  if (TRY(types_.is_assignable(found, wanted))) return found;
  return reporter_.because_mismatch(reporter_.reject("Bad type on operand stack"), found, wanted);
}

// The `count` slots under the top `below`, of which there are at most two, must hold whole values.
Result<void> Frame::check_whole_values(u32 below, u32 count) {
  for (u32 taken = 0; taken < count; ++taken) {
    if (below + taken >= depth_) return underflow();
    const Type slot = stack_[depth_ - 1 - below - taken];
    if (taken == 0 && count == 2 && slot.is_tail()) return {};
    if (!slot.is_category1()) {
      return reporter_.because(reporter_.reject("Bad type on operand stack"),
                               "Type " + types_.describe(slot) + " is not a whole value");
    }
  }
  return {};
}

Result<void> Frame::discard(u32 moved) {
  TRY(check_whole_values(0, moved));
  depth_ -= moved;
  return {};
}

Result<void> Frame::duplicate(u32 moved, u32 passed) {
  TRY(check_whole_values(0, moved));
  TRY(check_whole_values(moved, passed));
  if (depth_ + moved > max_stack_) return overflow();
  Type* const bottom = &stack_[depth_ - moved - passed];
  for (u32 slot = moved + passed; slot-- > 0;) bottom[slot + moved] = bottom[slot];
  for (u32 slot = 0; slot < moved; ++slot) bottom[slot] = bottom[moved + passed + slot];
  depth_ += moved;
  return {};
}

Result<void> Frame::swap() {
  TRY(check_whole_values(0, 1));
  TRY(check_whole_values(1, 1));
  std::swap(stack_[depth_ - 1], stack_[depth_ - 2]);
  return {};
}

Result<void> Frame::check_primitive_local(u32 index, Type wanted) {
  if (wanted.is_category2() && index + 1 >= locals_used_) return reporter_.reject("get long/double overflows locals");
  if (index >= max_locals_) return reporter_.reject("Local variable table overflow");
  if (locals_[index] == wanted) return {};
  return reporter_.because_mismatch(reporter_.reject("Bad local variable type"), locals_[index], wanted);
}

Result<Type> Frame::reference_local(u32 index) {
  if (index >= max_locals_) return reporter_.reject("Local variable table overflow");
  if (locals_[index].is_reference()) return locals_[index];
  return not_a_reference("Bad local variable type", locals_[index]);
}

Result<void> Frame::set_local(u32 index, Type type) {
  const u32 last = index + (type.is_category2() ? 1 : 0);
  if (last >= max_locals_) return reporter_.reject("Local variable table overflow");
  if (locals_[index] == type) return {};
  if (locals_[index].is_tail()) locals_[index - 1] = Kind::Top;
  if (locals_[last].is_category2()) locals_[last + 1] = Kind::Top;
  locals_[index] = type;
  if (last != index) locals_[last] = type.tail();
  locals_used_ = std::max(locals_used_, last + 1);
  locals_changed = true;
  return {};
}

void Frame::initialize(Type uninitialized, Type initialized) {
  std::replace(stack_.data(), stack_.data() + depth_, uninitialized, initialized);
  for (Type& local : std::span(locals_.data(), locals_used_)) {
    if (local != uninitialized) continue;
    local = initialized;
    locals_changed = true;
  }
}

Thrown Frame::overflow() {
  return reporter_.because(reporter_.reject("Operand stack overflow"), "Exceeded max stack size.");
}

Thrown Frame::underflow() {
  return reporter_.because(reporter_.reject("Operand stack underflow"), "Attempt to pop empty stack.");
}

Thrown Frame::not_a_reference(const char* complaint, Type found) {
  return reporter_.because(reporter_.reject("%s", complaint),
                           "Type " + types_.describe(found) + " is not assignable to reference type");
}

}  // namespace dewar::verifier
