// The types of the locals and the operand stack at the instruction being checked (JVMS 4.10.1.3).
// A long or a double fills two slots, and nothing separates them without making the other Top.
#pragma once

#include <algorithm>

#include "verifier/reporter.h"

namespace dewar::verifier {

class Frame : Pinned {
 public:
  Frame(TypeSystem& types, Reporter& reporter) : types_(types), reporter_(reporter) {}

  // Makes it an empty frame of that capacity.
  void reset(u16 max_locals, u16 max_stack);
  // Makes every local Top, and gives the first `count` to be filled in.
  std::span<Type> replace_locals(u32 count);
  void replace_stack(std::span<const Type> slots) {
    depth_ = std::ranges::copy(slots, stack_.data()).out - stack_.data();
  }

  u16 max_locals() const { return max_locals_; }
  u16 max_stack() const { return max_stack_; }
  Type local(u32 index) const { return locals_[index]; }
  std::span<const Type> stack() const { return {stack_.data(), depth_}; }

  Result<void> push_slot(Type type) {
    if (depth_ == max_stack_) [[unlikely]]
      return overflow();
    stack_[depth_++] = type;
    return {};
  }
  Result<void> push(Type type) {
    TRY(push_slot(type));
    return type.is_category2() ? push_slot(type.tail()) : Result<void>();
  }

  Result<Type> pop_any_slot() {
    if (depth_ == 0) [[unlikely]]
      return underflow();
    return stack_[--depth_];
  }
  // These give the type that was there.
  Result<Type> pop_slot(Type wanted) {
    const Type found = TRY(pop_any_slot());
    return found == wanted ? found : check_operand(found, wanted);
  }
  Result<Type> pop(Type wanted) {
    if (wanted.is_category2()) TRY(pop_slot(wanted.tail()));
    return pop_slot(wanted);
  }
  // The same, but a lone slot in place of two is an underflow, as HotSpot reports it of arithmetic and stores.
  Result<Type> pop_whole(Type wanted) { return wanted.is_category2() && depth_ < 2 ? underflow() : pop(wanted); }
  // It need not be initialised.
  Result<Type> pop_reference() {
    const Type found = TRY(pop_any_slot());
    if (found.is_reference()) return found;
    return not_a_reference("Bad type on operand stack", found);
  }

  // pop, pop2, swap and the dups, which act on the top `moved` slots and the `passed` ones below them.
  Result<void> discard(u32 moved);
  Result<void> duplicate(u32 moved, u32 passed);
  Result<void> swap();

  Result<void> check_primitive_local(u32 index, Type wanted);
  Result<Type> reference_local(u32 index);
  Result<void> set_local(u32 index, Type type);

  // A constructor has run on every copy of `uninitialized`.
  void initialize(Type uninitialized, Type initialized);

  bool is_this_uninitialized = false;
  // Set by any change to the locals or that flag. Exception handlers see only those.
  bool locals_changed = false;

 private:
  Result<Type> check_operand(Type found, Type wanted);
  Result<void> check_whole_values(u32 below, u32 count);
  [[gnu::cold]] Thrown overflow();
  [[gnu::cold]] Thrown underflow();
  [[gnu::cold]] Thrown not_a_reference(const char* complaint, Type found);

  TypeSystem& types_;
  Reporter& reporter_;
  std::vector<Type> locals_;
  std::vector<Type> stack_;
  u32 locals_used_ = 0;  // The rest are Top.
  u32 depth_ = 0;
  u16 max_locals_ = 0;
  u16 max_stack_ = 0;
};

}  // namespace dewar::verifier
