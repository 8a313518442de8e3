// C++ that compiled code calls directly. None of it may throw, block or let objects move, so the call needs no frame
// state, and references arrive as they are. The callers have checked all indices.
#pragma once

#include "object/class.h"

namespace dewar::jit::leaf {

double remainder(double left, double right);
i32 is_subtype(ClassId subtype, ClassId supertype);
i64 nano_time();
i64 current_time_millis();

// System.arraycopy, with its own checks. Returns 0, having done nothing, if the copy may throw.
i32 try_copy_array(Ref<> source, i32 source_index, Ref<> destination, i32 destination_index, i32 length);
// Copies all that follows the header into a new object of the same class and size.
void copy_contents(Ref<> original, Ref<> copy);

// These are the library's methods of the same names.
i32 equals(Ref<ByteArray> first, Ref<ByteArray> second);  // Of the same length.
i32 compare_to(Ref<ByteArray> first, Ref<ByteArray> second);
i32 count_positives(Ref<ByteArray> bytes, i32 start, i32 length);
i32 index_of_char(Ref<ByteArray> latin1, i32 character, i32 start, i32 end);
void inflate(Ref<ByteArray> latin1, i32 start, Ref<Array> utf16, i32 destination_start, i32 length);
i32 compress(Ref<Array> utf16, i32 start, Ref<ByteArray> latin1, i32 destination_start, i32 length);
i32 vectorized_mismatch(Ref<> first, i64 first_offset, Ref<> second, i64 second_offset, i32 length, i32 log2_scale);
i32 hash_latin1(Ref<ByteArray> bytes, i32 start, i32 length, i32 initial);

template <typename Function>
const void* address_of(Function* function) {
  return reinterpret_cast<const void*>(function);
}

}  // namespace dewar::jit::leaf
