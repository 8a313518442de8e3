#include "jit/materialization.h"

#include <cstring>

#include "runtime/allocation.h"

namespace dewar::jit {
namespace {

size_t size_of(const Class& type, i32 length) {
  return type.is_array() ? Array::size_for(type.element_size, length) : type.instance_size;
}

}  // namespace

// Reads one list, with those nested in it.
void FrameValues::find_objects(FrameValueReader& reader) {
  for (FrameValue value; reader.read(value);) {
    if (value.where != FrameValue::Where::Virtual) continue;
    FrameValue type;
    FrameValue length;
    reader.read(type);
    reader.read(length);
    if (std::ranges::find(objects_, value.payload, &Object::number) == objects_.end())
      objects_.push_back({value.payload, value_of(type, reader).as<ClassId>(), static_cast<i32>(length.payload)});
    find_objects(reader);
  }
}

Result<void> FrameValues::allocate_objects(Thread& thread) {
  const CodeObject& code = frame_.code().object;
  const PcDescriptor& descriptor = frame_.descriptor();
  if (!descriptor.has_virtual_objects) return {};
  FrameValueReader reader(&code.values[descriptor.values]);
  for (u32 index = descriptor.scope; index != kNoIndex; index = code.scopes[index].caller) find_objects(reader);

  // One allocation, cut into pieces, so that none of them can move before it is filled.
  size_t total = 0;
  for (const Object& object : objects_) total += size_of(class_with_id(object.type), object.length);
  Ref<> next = thread.allocation_buffer.try_allocate(total);
  if (!next) next = TRY(allocate_slowly(thread, total));
  note_reference_stores(&*next, total);
  for (Object& object : objects_) {
    const Class& type = class_with_id(object.type);
    object.reference = next;
    next->status.store(object.type, std::memory_order_relaxed);
    if (type.is_array()) next.as<Array>()->length = object.length;
    next = Ref<>::from_bits(next.bits() + (size_of(type, object.length) >> kReferenceShift));
  }
  return {};
}

Slot FrameValues::value_of(const FrameValue& value, FrameValueReader& reader) {
  if (value.where != FrameValue::Where::Virtual) return frame_.value_of(value);
  const Ref<> object = std::ranges::find(objects_, value.payload, &Object::number)->reference;
  FrameValue field;
  reader.read(field);  // The class
  reader.read(field);  // and the length.
  while (reader.read(field)) {
    const Slot contents = value_of(field, reader);
    std::memcpy(object->address_at<u8>(field.position >> 2), &contents, size_t{1} << (field.position & 3));
  }
  return object;
}

}  // namespace dewar::jit
