#include "runtime/allocation.h"

#include <algorithm>
#include <limits>

#include "object/library.h"
#include "runtime/call.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

// HotSpot's limit, which programs test for.
constexpr i32 kMaxArrayLength = std::numeric_limits<i32>::max() - 2;

// The other thread may be writing the original, so each field is read whole.
void copy_fields(Ref<> copy, Ref<> original, size_t size) {
  for (size_t offset = header::kSize; offset < size; offset += sizeof(u64))
    copy->set(offset, original->get<u64>(offset));
}

Result<Ref<>> clone_array(Thread& thread, Handle<Array> original) {
  const Ref<Array> copy = TRY(new_array(thread, original->type(), original->length));
  TRY(copy_array(thread, original.get(), 0, copy, 0, copy->length));
  return copy;
}

// Marsaglia's xorshift, whose state is never 0.
u32 next_hash(Thread& thread) {
  u32& state = thread.hash_state;
  do {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  } while (state == 1);
  return state >> 1;
}

}  // namespace

Result<Ref<Array>> new_array(Thread& thread, const Class& array_class, i32 length) {
  if (length < 0) return raise(thread, exception::NegativeArraySize, "%d", length);
  if (length > kMaxArrayLength) return raise_out_of_memory(thread, "Requested array size exceeds VM limit");
  const auto array =
      TRY(allocate_object(thread, array_class, Array::size_for(array_class.element_size, length))).as<Array>();
  array->length = length;
  return array;
}

Result<Ref<ObjectArray>> new_object_array(Thread& thread, Class& component, i32 length) {
  const Class* array_class = TRY(array_class_of(thread, component));
  return TRY(new_array(thread, *array_class, length)).as<ObjectArray>();
}

Result<Ref<ByteArray>> new_byte_array(Thread& thread, std::span<const u8> contents) {
  const auto length = static_cast<i32>(std::min<size_t>(contents.size(), kMaxArrayLength + 1));
  const auto array = TRY(new_array(thread, primitive_array_class(BasicType::Byte), length)).as<ByteArray>();
  std::ranges::copy(contents, reinterpret_cast<u8*>(array->data()));
  return array;
}

Result<Ref<Array>> new_multi_array(Thread& thread, const Class& array_class, std::span<const i32> lengths) {
  // A negative length throws even if an earlier one is 0 (JVMS 6.5).
  for (const i32 length : lengths) {
    if (length < 0) return raise(thread, exception::NegativeArraySize, "%d", length);
  }
  if (lengths.size() == 1) return new_array(thread, array_class, lengths[0]);
  const Root array(thread, TRY(new_array(thread, array_class, lengths[0])).as<ObjectArray>());
  for (i32 index = 0; index < lengths[0]; index++) {
    const Ref<> row = TRY(new_multi_array(thread, *array_class.component, lengths.subspan(1)));
    array->put(index, row);
  }
  return array.get();
}

Result<Ref<>> clone(Thread& thread, Handle<> original) {
  const Class& type = original->type();
  if (type.is_array()) return clone_array(thread, original.as<Array>());
  if (type.kind != ClassKind::Instance || !type.is_subtype_of(*lib::Cloneable))
    return raise(thread, exception::CloneNotSupported, "%s", type.external_name().c_str());

  // The copy is young, so it needs no barrier.
  const Root copy(thread, TRY(new_instance(thread, type)));
  copy_fields(copy.get(), original.get(), type.instance_size);
  std::atomic_thread_fence(std::memory_order_release);
  if (type.has_finalizer) {
    TRY(initialize(thread, *lib::Finalizer));
    TRY(call(thread, *lib::Finalizer_register_object, {copy.get()}));
  }
  return copy.get();
}

i32 identity_hash(Thread& thread, Ref<> object) {
  u32 hash = object->hash.load(std::memory_order_relaxed);
  if (hash != 0) return static_cast<i32>(hash);
  const u32 fresh = next_hash(thread);
  return static_cast<i32>(object->hash.compare_exchange_strong(hash, fresh) ? fresh : hash);
}

}  // namespace dewar
