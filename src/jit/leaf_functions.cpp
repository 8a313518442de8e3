#include "jit/leaf_functions.h"

#include <bit>
#include <cstring>

#include "os/clock.h"
#include "runtime/arithmetic.h"

namespace dewar::jit::leaf {
namespace {

u8* element_address(Ref<> array, u32 size, i32 index) {
  return array->address_at<u8>(Array::elements_offset(size) + size_t{size} * index);
}

u64 read_word(const u8* bytes) {
  u64 word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Both ends are read before either is written, so the ranges may overlap. `size` is from N to 2N.
template <size_t N>
void move_ends(u8* to, const u8* from, size_t size) {
  u8 head[N];
  u8 tail[N];
  std::memcpy(head, from, N);
  std::memcpy(tail, from + size - N, N);
  std::memcpy(to, head, N);
  std::memcpy(to + size - N, tail, N);
}

// Most copies are shorter than the call to memmove.
[[gnu::always_inline]] inline void move_bytes(u8* to, const u8* from, size_t size) {
  if (size >= 16) return size <= 32 ? move_ends<16>(to, from, size) : static_cast<void>(std::memmove(to, from, size));
  if (size >= 4) return size >= 8 ? move_ends<8>(to, from, size) : move_ends<4>(to, from, size);
  if (size != 0) size >= 2 ? move_ends<2>(to, from, size) : move_ends<1>(to, from, size);
}

bool is_range_of(Ref<> array, i32 index, i32 length) {
  return u64{static_cast<u32>(index)} + static_cast<u32>(length) <= static_cast<u32>(array.as<Array>()->length);
}

}  // namespace

double remainder(double left, double right) { return java::remainder(left, right); }

i32 is_subtype(ClassId subtype, ClassId supertype) {
  return class_with_id(subtype).is_subtype_of(class_with_id(supertype)) ? 1 : 0;
}

i64 nano_time() { return os::monotonic_nanos(); }

i64 current_time_millis() { return os::wall_clock_millis(); }

i32 try_copy_array(Ref<> source, i32 source_index, Ref<> destination, i32 destination_index, i32 length) {
  if (!source || !destination) return 0;
  const Class& type = destination->type();
  const u32 size = type.element_size;
  if (size == 0 || (source->class_id() != destination->class_id() && !source->type().is_subtype_of(type)) ||
      !is_range_of(source, source_index, length) || !is_range_of(destination, destination_index, length))
    return 0;
  u8* target = element_address(destination, size, destination_index);
  if (type.kind == ClassKind::ObjectArray) note_reference_stores(target, size_t{size} * length);
  move_bytes(target, element_address(source, size, source_index), size_t{size} * length);
  return 1;
}

void copy_contents(Ref<> original, Ref<> copy) {
  const Class& type = original->type();
  const size_t size =
      type.is_array() ? Array::size_for(type.element_size, original.as<Array>()->length) : type.instance_size;
  move_bytes(copy->address_at<u8>(header::kSize), original->address_at<u8>(header::kSize), size - header::kSize);
  if (type.kind != ClassKind::PrimitiveArray) note_reference_stores(&*copy, size);
}

i32 equals(Ref<ByteArray> first, Ref<ByteArray> second) {
  const size_t end = Array::elements_offset(1) + first->length;
  if (end > 64) return std::memcmp(first->data(), second->data(), first->length) == 0 ? 1 : 0;
  // Whole words, from the length to the padding, which is zero in every array.
  for (size_t offset = Array::kLengthOffset; offset < end; offset += sizeof(u64))
    if (first->get<u64>(offset) != second->get<u64>(offset)) return 0;
  return 1;
}

i32 compare_to(Ref<ByteArray> first, Ref<ByteArray> second) {
  const size_t end = Array::elements_offset(1) + std::min(first->length, second->length);
  // Aligned words never reach beyond an array. The first also holds the length, which is masked.
  u64 mask = ~u64{0} << 8 * (Array::elements_offset(1) - Array::kLengthOffset);
  for (size_t offset = Array::kLengthOffset; offset < end; offset += sizeof(u64), mask = ~u64{0}) {
    const u64 difference = (first->get<u64>(offset) ^ second->get<u64>(offset)) & mask;
    if (difference == 0) continue;
    offset += std::countr_zero(difference) / 8;
    if (offset < end) return first->get<u8>(offset) - second->get<u8>(offset);
  }
  return first->length - second->length;
}

i32 count_positives(Ref<ByteArray> bytes, i32 start, i32 length) {
  const u8* data = element_address(bytes, 1, start);
  i32 count = 0;
  while (count + 8 <= length && (read_word(data + count) & 0x8080'8080'8080'8080) == 0) count += 8;
  while (count < length && data[count] < 0x80) ++count;
  return count;
}

i32 index_of_char(Ref<ByteArray> latin1, i32 character, i32 start, i32 end) {
  if (start >= end) return -1;
  const void* found = std::memchr(latin1->data() + start, character, end - start);
  return found != nullptr ? static_cast<i32>(static_cast<const i8*>(found) - latin1->data()) : -1;
}

void inflate(Ref<ByteArray> latin1, i32 start, Ref<Array> utf16, i32 destination_start, i32 length) {
  std::copy_n(element_address(latin1, 1, start), length,
              reinterpret_cast<u16*>(element_address(utf16, 2, destination_start)));
}

i32 compress(Ref<Array> utf16, i32 start, Ref<ByteArray> latin1, i32 destination_start, i32 length) {
  const u8* source = element_address(utf16, 2, start);
  const auto* characters = reinterpret_cast<const u16*>(source);
  i32 count = 0;
  while (count + 4 <= length && (read_word(source + 2 * size_t{static_cast<u32>(count)}) & 0xff00'ff00'ff00'ff00) == 0)
    count += 4;
  while (count < length && characters[count] <= 0xff) ++count;
  std::copy_n(characters, count, element_address(latin1, 1, destination_start));
  return count;
}

// Unlike the library's, this leaves no tail for its caller to compare.
i32 vectorized_mismatch(Ref<> first, i64 first_offset, Ref<> second, i64 second_offset, i32 length, i32 log2_scale) {
  const u8* left = first->address_at<u8>(first_offset);
  const u8* right = second->address_at<u8>(second_offset);
  const i64 size = i64{length} << log2_scale;
  i64 index = 0;
  for (; index + 8 <= size; index += 8) {
    if (const u64 difference = read_word(left + index) ^ read_word(right + index); difference != 0)
      return static_cast<i32>((index + std::countr_zero(difference) / 8) >> log2_scale);
  }
  while (index < size && left[index] == right[index]) ++index;
  return index < size ? static_cast<i32>(index >> log2_scale) : ~0;
}

i32 hash_latin1(Ref<ByteArray> bytes, i32 start, i32 length, i32 initial) {
  const u8* data = element_address(bytes, 1, start);
  i32 hash = initial;
  // Four at a time shortens the chain of multiplications.
  for (; length >= 4; length -= 4, data += 4)
    hash = hash * 923'521 + (data[0] * 29'791 + data[1] * 961 + data[2] * 31 + data[3]);
  for (; length > 0; --length) hash = hash * 31 + *data++;
  return hash;
}

}  // namespace dewar::jit::leaf
