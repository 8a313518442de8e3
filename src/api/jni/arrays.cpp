// Arrays. Get...ArrayElements always copies; a critical section pins the array instead, and collections go on.
#include <algorithm>
#include <cstdlib>

#include "api/jni/environment.h"
#include "classfile/names.h"
#include "gc/heap.h"
#include "runtime/allocation.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

template <typename T>
std::span<T> elements_of(jarray array) {
  return handle_of<ArrayOf<T>>(array)->elements();
}

i32 length_of(jarray array) { return handle_of<Array>(array)->length; }

Result<void> check_index(Thread& thread, jarray array, jsize index) {
  if (index >= 0 && index < length_of(array)) return {};
  return raise(thread, exception::ArrayIndexOutOfBounds, "Index %d out of bounds for length %d", index,
               length_of(array));
}

Result<void> check_region(Thread& thread, jarray array, jsize start, jsize length) {
  if (length < 0) return raise(thread, exception::ArrayIndexOutOfBounds, "Length %d is negative", length);
  if (start >= 0 && start <= length_of(array) - length) return {};
  return raise(thread, exception::ArrayIndexOutOfBounds, "Array region %d..%lld out of bounds for length %d", start,
               static_cast<long long>(start) + length, length_of(array));
}

jsize get_array_length(JNIEnv* env, jarray array) {
  return in_vm<jsize>(env, [&](Thread&) { return length_of(array); });
}

jobjectArray new_filled_array(JNIEnv* env, jsize length, jclass component, jobject initial) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    const Ref<ObjectArray> array = TRY(new_object_array(thread, class_of(component), length));
    if (const Ref<> element = to_managed(initial)) {
      std::ranges::fill(array->elements(), element);
      note_reference_stores(array->data(), array->elements().size_bytes());
    }
    return array;
  });
}

jobject get_object_element(JNIEnv* env, jobjectArray array, jsize index) {
  return in_vm<jobject>(env, [&](Thread& thread) -> Result<Ref<>> {
    TRY(check_index(thread, array, index));
    return handle_of<ObjectArray>(array)->at(index);
  });
}

void set_object_element(JNIEnv* env, jobjectArray array, jsize index, jobject element) {
  in_vm(env, [&](Thread& thread) -> Result<void> {
    TRY(check_index(thread, array, index));
    const Ref<> value = to_managed(element);
    const Class& component = *handle_of(array)->type().component;
    if (value && !value->type().is_subtype_of(component)) {
      // The index goes in the first pair of brackets.
      std::string place = source_type_name(handle_of(array)->type().name->view());
      place.insert(place.find('[') + 1, std::to_string(index));
      return raise(thread, exception::ArrayStore, "type mismatch: can not store %s to %s",
                   value->type().external_name().c_str(), place.c_str());
    }
    handle_of<ObjectArray>(array)->put(index, value);
    return {};
  });
}

template <typename NativeArray, BasicType kElement>
NativeArray new_primitive_array(JNIEnv* env, jsize length) {
  return in_vm<NativeArray>(env,
                            [&](Thread& thread) { return new_array(thread, primitive_array_class(kElement), length); });
}

template <typename T, typename NativeArray>
T* get_elements(JNIEnv* env, NativeArray array, jboolean* is_copy) {
  return in_vm<T*>(env, [&](Thread& thread) -> Result<T*> {
    const std::span<T> elements = elements_of<T>(array);
    // Null means failure, so even an empty array gets memory.
    auto* copy = static_cast<T*>(std::malloc(std::max<size_t>(elements.size_bytes(), 1)));
    if (copy == nullptr) return raise_out_of_memory(thread, "no native memory for a copy of an array");
    std::ranges::copy(elements, copy);
    report_copy(is_copy, true);
    return copy;
  });
}

template <typename T, typename NativeArray>
void release_elements(JNIEnv* env, NativeArray array, T* copy, jint mode) {
  if (mode != JNI_ABORT)
    in_vm(env, [&](Thread&) { std::copy_n(copy, length_of(array), elements_of<T>(array).begin()); });
  if (mode != JNI_COMMIT) std::free(copy);
}

template <typename T, typename NativeArray>
void get_region(JNIEnv* env, NativeArray array, jsize start, jsize length, T* destination) {
  in_vm(env, [&](Thread& thread) {
    if (check_region(thread, array, start, length).ok())
      std::copy_n(elements_of<T>(array).begin() + start, length, destination);
  });
}

template <typename T, typename NativeArray>
void set_region(JNIEnv* env, NativeArray array, jsize start, jsize length, const T* source) {
  in_vm(env, [&](Thread& thread) {
    if (check_region(thread, array, start, length).ok())
      std::copy_n(source, length, elements_of<T>(array).begin() + start);
  });
}

void* get_critical(JNIEnv* env, jarray array, jboolean* is_copy) {
  report_copy(is_copy, false);
  return in_vm<void*>(env, [&](Thread&) {
    const Ref<> object = to_managed(array);
    pin_object(object);
    return object->address_at<u8>(Array::elements_offset(object->type().element_size));
  });
}

void release_critical(JNIEnv* env, jarray array, void* /*elements*/, jint /*mode*/) {
  in_vm(env, [&](Thread&) { unpin_object(to_managed(array)); });
}

}  // namespace

void add_array_functions(JNINativeInterface_& table) {
  table.GetArrayLength = get_array_length;
  table.NewObjectArray = new_filled_array;
  table.GetObjectArrayElement = get_object_element;
  table.SetObjectArrayElement = set_object_element;
  table.GetPrimitiveArrayCritical = get_critical;
  table.ReleasePrimitiveArrayCritical = release_critical;
#define ADD(Name, Type)                                                       \
  table.New##Name##Array = new_primitive_array<Type##Array, BasicType::Name>; \
  table.Get##Name##ArrayElements = get_elements;                              \
  table.Release##Name##ArrayElements = release_elements;                      \
  table.Get##Name##ArrayRegion = get_region;                                  \
  table.Set##Name##ArrayRegion = set_region;
  JNI_PRIMITIVE_TYPES(ADD)
#undef ADD
}

}  // namespace dewar
