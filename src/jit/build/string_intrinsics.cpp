// The inner loops of strings and of array comparison.
#include "jit/build/intrinsics.h"
#include "jit/leaf_functions.h"

namespace dewar::jit {

using enum Condition;

std::span<const Intrinsics::Entry> Intrinsics::string_entries() {
  using I = Intrinsics;
  static constexpr Entry kEntries[] = {
      {"java/lang/StringUTF16", "getChar", &I::access_char},
      {"java/lang/StringUTF16", "putChar", &I::access_char},
      {"java/lang/StringUTF16", "compress", &I::compress},
      {"java/lang/StringLatin1", "equals", &I::string_equals},
      {"java/lang/StringLatin1", "compareTo", &I::string_compare},
      {"java/lang/StringLatin1", "indexOfChar", &I::index_of_char},
      {"java/lang/StringLatin1", "inflate", &I::inflate},
      {"java/lang/StringCoding", "countPositives", &I::count_positives},
      {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", &I::mismatch},
      {"jdk/internal/util/ArraysSupport", "vectorizedHashCode", &I::hash_code},
  };
  return kEntries;
}

// `count` units from `start`, each of 2^log2_scale elements.
void Intrinsics::assume_range(Node* array, Node* start, Node* count, i32 log2_scale) {
  assume(emit_.is_non_null(array));
  Node* length = emit_.binary(BinaryOp::Shr, emit_.length_of(array), log2_scale);
  assume({BelowEqual, start, length});
  assume({BelowEqual, count, emit_.binary(BinaryOp::Sub, length, start)});
}

// The library's callers have checked the index.
bool Intrinsics::access_char() {
  builder_.require_non_null(argument(0));
  const Location location{Access::Space::Heap, argument(0), Array::elements_offset(1), kAnyAlias, argument(1), 1};
  if (target_.return_type != BasicType::Void) return give(emit_.load(BasicType::Char, location));
  emit_.store(BasicType::Char, location, argument(2));
  return give(nullptr);
}

bool Intrinsics::string_equals() {
  assume(emit_.is_non_null(argument(0)));
  assume(emit_.is_non_null(argument(1)));
  const Position same_length =
      emit_.split({NotEqual, emit_.length_of(argument(0)), emit_.length_of(argument(1))}, 0.5F);
  give(false);
  emit_.here = same_length;
  Node* result = builder_.call_leaf(Type::I32, leaf::address_of(leaf::equals), {argument(0), argument(1)});
  result->range = {0, 1};
  return give(result);
}

bool Intrinsics::string_compare() {
  assume(emit_.is_non_null(argument(0)));
  assume(emit_.is_non_null(argument(1)));
  return give(builder_.call_leaf(Type::I32, leaf::address_of(leaf::compare_to), {argument(0), argument(1)}));
}

bool Intrinsics::count_positives() {
  assume_range(argument(0), argument(1), argument(2));
  return give(
      builder_.call_leaf(Type::I32, leaf::address_of(leaf::count_positives), {argument(0), argument(1), argument(2)}));
}

bool Intrinsics::index_of_char() {
  assume_range(argument(0), argument(2), emit_.binary(BinaryOp::Sub, argument(3), argument(2)));
  assume({BelowEqual, argument(1), emit_.i32_constant(0xff)});
  return give(builder_.call_leaf(Type::I32, leaf::address_of(leaf::index_of_char),
                                 {argument(0), argument(1), argument(2), argument(3)}));
}

// UTF-16 text is in a char[] or in a byte[] of twice the length; the elements of both start at the same offset.
static_assert(Array::elements_offset(1) == Array::elements_offset(2));

bool Intrinsics::inflate() {
  assume_range(argument(0), argument(1), argument(4));
  assume_range(argument(2), argument(3), argument(4), target_.descriptor->view().contains("[C") ? 0 : 1);
  return give(builder_.call_leaf(Type::Void, leaf::address_of(leaf::inflate),
                                 {argument(0), argument(1), argument(2), argument(3), argument(4)}, kAnyAlias));
}

bool Intrinsics::compress() {
  if (arguments_.size() != 5) return false;
  assume_range(argument(0), argument(1), argument(4), target_.descriptor->view().contains("[C") ? 0 : 1);
  assume_range(argument(2), argument(3), argument(4));
  return give(builder_.call_leaf(Type::I32, leaf::address_of(leaf::compress),
                                 {argument(0), argument(1), argument(2), argument(3), argument(4)},
                                 alias_of_elements(BasicType::Byte)));
}

bool Intrinsics::mismatch() {
  // Native memory may fault, which a leaf function cannot survive.
  assume(emit_.is_non_null(argument(0)));
  assume(emit_.is_non_null(argument(3)));
  return give(builder_.call_leaf(Type::I32, leaf::address_of(leaf::vectorized_mismatch),
                                 {argument(0), argument(1), argument(3), argument(4), argument(6), argument(7)}));
}

bool Intrinsics::hash_code() {
  constexpr i32 kUnsignedBytes = 4;  // ArraysSupport.T_BOOLEAN
  if (!argument(4)->is_constant(kUnsignedBytes)) return false;
  assume_range(argument(0), argument(1), argument(2));
  return give(builder_.call_leaf(Type::I32, leaf::address_of(leaf::hash_latin1),
                                 {argument(0), argument(1), argument(2), argument(3)}));
}

}  // namespace dewar::jit
