// java.lang.reflect.Array. The messages are HotSpot's.
#include <vector>

#include "api/builtins.h"
#include "api/jni/handles.h"
#include "object/field_access.h"
#include "runtime/allocation.h"
#include "runtime/classes/boxing.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

constexpr size_t kMaxDimensions = 255;

// The library names primitive types by the codes of the newarray instruction.
BasicType type_with_code(i32 code) { return static_cast<BasicType>("ZCFDBSIJ"[code - 4]); }

BasicType element_type(Ref<Array> array) { return array->type().component->basic_type; }

Thrown raise_mismatch(Thread& thread) { return raise(thread, exception::IllegalArgument, "argument type mismatch"); }

Result<Ref<Array>> as_array(Thread& thread, Handle<> object) {
  if (!object) return raise(thread, exception::NullPointer);
  if (!object->type().is_array()) return raise(thread, exception::IllegalArgument, "Argument is not an array");
  return object.get().as<Array>();
}

Result<Ref<Array>> as_primitive_array(Thread& thread, Handle<> object) {
  const Ref<Array> array = TRY(as_array(thread, object));
  if (element_type(array) != BasicType::Reference) return array;
  return raise(thread, exception::IllegalArgument, "Argument is not an array of primitive type");
}

Result<size_t> offset_of(Thread& thread, Ref<Array> array, i32 index) {
  if (index < 0 || index >= array->length) return raise(thread, exception::ArrayIndexOutOfBounds);
  const size_t size = array->type().element_size;
  return Array::elements_offset(size) + index * size;
}

Result<i32> get_length(Thread& thread, Handle<> object) { return TRY(as_array(thread, object))->length; }

Result<Ref<>> get(Thread& thread, Handle<> object, i32 index) {
  const Ref<Array> array = TRY(as_array(thread, object));
  const size_t offset = TRY(offset_of(thread, array, index));
  return box(thread, element_type(array), load_value(array, offset, element_type(array)));
}

Result<void> set(Thread& thread, Handle<> object, i32 index, Handle<> value) {
  const Ref<Array> array = TRY(as_array(thread, object));
  const BasicType type = element_type(array);
  if (type != BasicType::Reference && !value) return raise(thread, exception::IllegalArgument);
  const size_t offset = TRY(offset_of(thread, array, index));
  if (type == BasicType::Reference && value && !value->type().is_subtype_of(*array->type().component))
    return raise(thread, exception::IllegalArgument, "array element type mismatch");
  const std::optional<Slot> element = type == BasicType::Reference ? Slot(value.get()) : unbox(value.get(), type);
  if (!element) return raise_mismatch(thread);
  store_value(array, offset, type, *element);
  return {};
}

Result<u64> get_primitive(Thread& thread, Handle<> object, i32 index, BasicType wanted) {
  const Ref<Array> array = TRY(as_primitive_array(thread, object));
  const size_t offset = TRY(offset_of(thread, array, index));
  const std::optional<Slot> value = widen(load_value(array, offset, element_type(array)), element_type(array), wanted);
  if (!value) return raise_mismatch(thread);
  return value->bits();
}

Slot slot_of(jvalue value, BasicType type) {
  switch (type) {
    case BasicType::Boolean: return value.z;
    case BasicType::Byte: return value.b;
    case BasicType::Char: return value.c;
    case BasicType::Short: return value.s;
    case BasicType::Int:
    case BasicType::Float: return value.i;
    default: return i64{value.j};
  }
}

Result<void> set_primitive(Thread& thread, Handle<> object, i32 index, jvalue value, BasicType type) {
  const Ref<Array> array = TRY(as_primitive_array(thread, object));
  const size_t offset = TRY(offset_of(thread, array, index));
  const std::optional<Slot> element = widen(slot_of(value, type), type, element_type(array));
  if (!element) return raise_mismatch(thread);
  store_value(array, offset, element_type(array), *element);
  return {};
}

Result<Ref<Array>> new_array_of(Thread& thread, Handle<> component_mirror, std::span<const i32> lengths) {
  if (!component_mirror) return raise(thread, exception::NullPointer);
  if (lengths.empty() || lengths.size() > kMaxDimensions) return raise(thread, exception::IllegalArgument);
  for (const i32 length : lengths) {
    if (length < 0) return raise(thread, exception::NegativeArraySize, "%d", length);
  }
  Class* type = &class_of_mirror(component_mirror.get());
  const size_t dimensions = type->name->view().find_first_not_of('[') + lengths.size();
  if (type->basic_type == BasicType::Void || dimensions > kMaxDimensions)
    return raise(thread, exception::IllegalArgument);
  for (size_t count = 0; count < lengths.size(); count++) type = TRY(array_class_of(thread, *type));
  return new_multi_array(thread, *type, lengths);
}

Result<Ref<Array>> new_vector(Thread& thread, Handle<> component_mirror, i32 length) {
  return new_array_of(thread, component_mirror, std::span(&length, 1));
}

const Builtins kArray("java/lang/reflect/Array", {builtin<get_length>("getLength"), builtin<get>("get"),
                                                  builtin<set>("set"), builtin<new_vector>("newArray")});

}  // namespace

JVM_EXPORT jint JVM_GetArrayLength(JNIEnv* env, jobject array) {
  return in_vm<jint>(env, [&](Thread& thread) { return get_length(thread, handle_of(array)); });
}

JVM_EXPORT jobject JVM_GetArrayElement(JNIEnv* env, jobject array, jint index) {
  return in_vm<jobject>(env, [&](Thread& thread) { return get(thread, handle_of(array), index); });
}

JVM_EXPORT void JVM_SetArrayElement(JNIEnv* env, jobject array, jint index, jobject value) {
  in_vm(env, [&](Thread& thread) { return set(thread, handle_of(array), index, handle_of(value)); });
}

// A Slot has every narrower value in its low bytes, as the union does.
JVM_EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv* env, jobject array, jint index, jint code) {
  return {.j = in_vm<jlong>(env, [&](Thread& thread) {
            return get_primitive(thread, handle_of(array), index, type_with_code(code));
          })};
}

JVM_EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv* env, jobject array, jint index, jvalue value, unsigned char code) {
  in_vm(env,
        [&](Thread& thread) { return set_primitive(thread, handle_of(array), index, value, type_with_code(code)); });
}

JVM_EXPORT jobject JVM_NewArray(JNIEnv* env, jclass component, jint length) {
  return in_vm<jobject>(env, [&](Thread& thread) { return new_vector(thread, handle_of(component), length); });
}

JVM_EXPORT jobject JVM_NewMultiArray(JNIEnv* env, jclass component, jintArray dimensions) {
  return in_vm<jobject>(env, [&](Thread& thread) -> Result<Ref<Array>> {
    const std::span<i32> lengths = TRY(as_array(thread, handle_of(dimensions))).as<IntArray>()->elements();
    return new_array_of(thread, handle_of(component), std::vector(lengths.begin(), lengths.end()));
  });
}

}  // namespace dewar
