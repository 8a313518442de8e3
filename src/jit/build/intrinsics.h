// Library methods that the compiler builds itself, because they are native or because it can do better.
#pragma once

#include "jit/build/method_builder.h"

namespace dewar::jit {

// One call of an intrinsic. An expansion finishes some paths with `give`, and returns whether that was all of them;
// if not, the method is called in the usual way from the current position.
class Intrinsics {
 public:
  using Arguments = std::span<Node* const>;

  static bool expand(MethodBuilder& builder, Method& target, Arguments arguments);
  // For a method that the receiver may override.
  static bool expand_virtual(MethodBuilder& builder, Method& declared, Arguments arguments);

 private:
  using Expansion = bool (Intrinsics::*)();
  struct Entry {
    std::string_view holder;
    std::string_view name;
    Expansion expansion;
  };

  Intrinsics(MethodBuilder& builder, Method& target, Arguments arguments)
      : builder_(builder), emit_(builder.emit_), target_(target), arguments_(arguments) {}

  static Expansion find(const Method& method);

  bool give(Node* result) {
    builder_.defer_with(result);
    return true;
  }
  bool give(std::nullptr_t) { return give(static_cast<Node*>(nullptr)); }
  bool give(bool result) { return give(emit_.i32_constant(result ? 1 : 0)); }
  // Leaves the call to the interpreter if the test fails; after that the method is no longer an intrinsic here.
  void assume(Test test) { emit_.guard(test, Trap::Intrinsic, builder_.state_before()); }
  void assume_range(Node* array, Node* start, Node* count, i32 log2_scale = 0);
  Node* argument(u32 slot) const { return arguments_[slot]; }
  Class* class_argument(u32 slot) const;
  Node* class_id_of_mirror(Node* mirror);
  Node* from_thread(BasicType type, size_t offset);

  // Objects and classes (intrinsics.cpp).
  bool get_class();
  bool identity_hash();
  bool clone();
  bool copy_array();
  bool new_array();
  bool array_length();
  bool is_instance();
  bool cast();
  bool is_assignable_from();
  bool caller_class();
  bool current_thread();
  bool current_carrier_thread();
  bool scoped_value_cache();
  bool set_scoped_value_cache();
  bool nothing();
  bool refers_to();
  bool keep_alive();
  bool spin_wait();
  bool is_compile_constant();
  bool first_argument();
  bool check_index();
  template <auto Function>
  bool read_clock();

  // Numbers.
  template <UnaryOp Operation>
  bool unary();
  template <UnaryOp Operation>
  bool count_bits();
  template <BinaryOp Operation>
  bool multiply_high();
  template <Condition Chooses>
  bool choose();
  bool absolute();
  bool multiply_add();
  bool raw_bits();

  // Strings and arrays (string_intrinsics.cpp).
  static std::span<const Entry> string_entries();
  bool access_char();
  bool string_equals();
  bool string_compare();
  bool count_positives();
  bool index_of_char();
  bool inflate();
  bool compress();
  bool mismatch();
  bool hash_code();

  // Unsafe (unsafe_intrinsics.cpp).
  bool unsafe();
  bool unsafe_access(std::string_view verb, BasicType type, std::string_view order);
  Location unsafe_location(BasicType type);
  Node* guard_against_faults(Node* access);

  MethodBuilder& builder_;
  Emitter& emit_;
  Method& target_;
  Arguments arguments_;
};

}  // namespace dewar::jit
