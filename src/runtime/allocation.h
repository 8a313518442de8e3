// Making objects. They come zeroed; nothing here initialises a class, runs a constructor or registers a finaliser.
#pragma once

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

enum class Placement : u8 { Young, Old };

// Zeroed memory that does not fit the thread's buffer. It may collect, or throw OutOfMemoryError. The caller writes the
// header before the thread next polls.
Result<Ref<>> allocate_slowly(Thread& thread, size_t size, Placement placement = Placement::Young);

inline Result<Ref<>> allocate_object(Thread& thread, const Class& type, size_t size) {
  Ref<> object = thread.allocation_buffer.try_allocate(size);
  if (!object) [[unlikely]]
    object = TRY(allocate_slowly(thread, size));
  object->status.store(type.id(), std::memory_order_relaxed);
  return object;
}

inline Result<Ref<>> new_instance(Thread& thread, const Class& type) {
  return allocate_object(thread, type, type.instance_size);
}

// Also throws NegativeArraySizeException.
Result<Ref<Array>> new_array(Thread& thread, const Class& array_class, i32 length);
Result<Ref<ObjectArray>> new_object_array(Thread& thread, Class& component, i32 length);
Result<Ref<ByteArray>> new_byte_array(Thread& thread, std::span<const u8> contents);
Result<Ref<Array>> new_multi_array(Thread& thread, const Class& array_class, std::span<const i32> lengths);

// Object.clone, with its check for Cloneable.
Result<Ref<>> clone(Thread& thread, Handle<> original);

// System.arraycopy, with its checks and messages. It collects only to throw.
Result<void> copy_array(Thread& thread, Ref<> source, i32 source_index, Ref<> destination, i32 destination_index,
                        i32 length);

// Never negative or 0, and never collects.
i32 identity_hash(Thread& thread, Ref<> object);

}  // namespace dewar
