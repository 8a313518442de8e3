// System.arraycopy. The messages are HotSpot's.
#include <algorithm>
#include <cstring>

#include "runtime/allocation.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

// memmove may split an element, which a racing reader would see torn. These pieces are whole elements at any alignment
// that the elements have, and the compiler turns each into one vector move.
template <typename T>
void move_elements(T* to, const T* from, size_t count) {
  constexpr size_t kPiece = 16 / sizeof(T);
  using Piece [[gnu::vector_size(16), gnu::aligned(alignof(T))]] = T;
  const auto move_piece = [&](size_t index) {
    *reinterpret_cast<volatile Piece*>(to + index) = *reinterpret_cast<const volatile Piece*>(from + index);
  };
  const auto move_one = [&](size_t index) {
    *static_cast<volatile T*>(to + index) = *static_cast<const volatile T*>(from + index);
  };
  if (to < from || to >= from + count) {
    size_t index = 0;
#pragma clang loop unroll_count(4)
    for (; index + kPiece <= count; index += kPiece) move_piece(index);
    for (; index < count; index++) move_one(index);
  } else {
#pragma clang loop unroll_count(4)
    for (; count >= kPiece; count -= kPiece) move_piece(count - kPiece);
    for (; count > 0; count--) move_one(count - 1);
  }
}

template <typename T>
T* element_at(Ref<> array, i32 index) {
  return array.as<ArrayOf<T>>()->data() + index;
}

std::string describe_elements(const Class& array_class) {
  return array_class.kind == ClassKind::ObjectArray ? "object array" : array_class.component->external_name();
}

[[gnu::cold]] Thrown raise_type_mismatch(Thread& thread, const Class& source, const Class& destination) {
  if (!source.is_array())
    return raise(thread, exception::ArrayStore, "arraycopy: source type %s is not an array",
                 source.external_name().c_str());
  if (!destination.is_array()) {
    return raise(thread, exception::ArrayStore, "arraycopy: destination type %s is not an array",
                 destination.external_name().c_str());
  }
  return raise(thread, exception::ArrayStore, "arraycopy: type mismatch: can not copy %s[] into %s[]",
               describe_elements(source).c_str(), describe_elements(destination).c_str());
}

[[gnu::cold]] Thrown raise_bad_range(Thread& thread, Ref<Array> source, i32 source_index, Ref<Array> destination,
                                     i32 destination_index, i32 length) {
  const auto out_of_bounds = [&](const char* what, i64 index, Ref<Array> array) {
    return raise(thread, exception::ArrayIndexOutOfBounds, "arraycopy: %s index %lld out of bounds for %s[%d]", what,
                 static_cast<long long>(index), describe_elements(array->type()).c_str(), array->length);
  };
  if (source_index < 0) return out_of_bounds("source", source_index, source);
  if (destination_index < 0) return out_of_bounds("destination", destination_index, destination);
  if (length < 0) return raise(thread, exception::ArrayIndexOutOfBounds, "arraycopy: length %d is negative", length);
  if (length > source->length - source_index) return out_of_bounds("last source", i64{source_index} + length, source);
  return out_of_bounds("last destination", i64{destination_index} + length, destination);
}

[[gnu::cold]] Thrown raise_bad_element(Thread& thread, const Class& source, const Class& destination) {
  const std::string from = source.external_name();
  const std::string to = destination.external_name();
  if (!destination.is_subtype_of(source)) {
    return raise(thread, exception::ArrayStore, "arraycopy: type mismatch: can not copy %s[] into %s[]", from.c_str(),
                 to.c_str());
  }
  return raise(thread, exception::ArrayStore,
               "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
               "destination array, %s",
               from.c_str(), to.c_str());
}

// The arrays differ, since their types do. Says how many elements were copied before one did not fit.
i32 copy_with_checks(Ref<>* to, Ref<>* from, i32 length, const Class& component) {
  for (i32 index = 0; index < length; index++) {
    const Ref<> element = std::atomic_ref(from[index]).load(std::memory_order_relaxed);
    if (element && !element->type().is_subtype_of(component)) return index;
    std::atomic_ref(to[index]).store(element, std::memory_order_relaxed);
  }
  return length;
}

}  // namespace

Result<void> copy_array(Thread& thread, Ref<> source, i32 source_index, Ref<> destination, i32 destination_index,
                        i32 length) {
  if (!source || !destination) [[unlikely]]
    return raise(thread, exception::NullPointer);
  const Class& from = source->type();
  const Class& to = destination->type();
  const bool are_references = from.kind == ClassKind::ObjectArray && to.kind == ClassKind::ObjectArray;
  if (!are_references && (&from != &to || !from.is_array())) [[unlikely]]
    return raise_type_mismatch(thread, from, to);
  if ((source_index | destination_index | length) < 0 || length > source.as<Array>()->length - source_index ||
      length > destination.as<Array>()->length - destination_index) [[unlikely]]
    return raise_bad_range(thread, source.as<Array>(), source_index, destination.as<Array>(), destination_index,
                           length);

  const auto move = [&]<typename T>(T /*element*/) {
    move_elements(element_at<T>(destination, destination_index), element_at<T>(source, source_index), length);
  };
  if (!are_references) {
    switch (from.element_size) {
      case 1:
        std::memmove(element_at<u8>(destination, destination_index), element_at<u8>(source, source_index), length);
        break;
      case 2: move(u16{}); break;
      case 4: move(u32{}); break;
      default: move(u64{}); break;
    }
    return {};
  }

  auto* const first = element_at<Ref<>>(destination, destination_index);
  i32 copied = length;
  if (&from == &to || from.component->is_subtype_of(*to.component)) {
    move(ReferenceBits{});
  } else {
    copied = copy_with_checks(first, element_at<Ref<>>(source, source_index), length, *to.component);
  }
  note_reference_stores(first, copied * kReferenceSize);
  if (copied < length) return raise_bad_element(thread, *from.component, *to.component);
  return {};
}

}  // namespace dewar
