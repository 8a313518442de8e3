// The natives that list a class's members, always in the order of its class file, and that describe them further.
#include <vector>

#include "api/jni/handles.h"
#include "api/jvm/object_arrays.h"
#include "classfile/attributes.h"
#include "object/constant_pool.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/reflection.h"
#include "runtime/classes/resolution.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

template <typename T, typename Filter>
std::vector<T*> select_members(std::span<T> members, bool public_only, Filter is_wanted) {
  std::vector<T*> selected;
  for (T& member : members) {
    if (is_wanted(member) && (!public_only || member.access.is_public())) selected.push_back(&member);
  }
  return selected;
}

jobjectArray declared_executables(JNIEnv* env, jclass mirror, bool public_only, Class& kind) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    Class& type = class_of(mirror);
    TRY(link_class(thread, type));
    const std::vector methods = select_members(type.methods, public_only, [&](const Method& method) {
      return &kind == lib::ReflectConstructor ? method.is_constructor() : !method.name->view().starts_with('<');
    });
    return array_of(thread, kind, methods, [&](Method* method) { return reflect_method(thread, *method); });
  });
}

// RecordComponent has no constructor that does anything.
Result<Ref<>> reflect_component(Thread& thread, Class& reflected_class, const Class& record,
                                const RecordComponent& component) {
  const ConstantPool& pool = *record.pool;
  const Root object(thread, TRY(new_instance(thread, reflected_class)));
  const auto set = [&](std::string_view name, std::string_view descriptor, Ref<> value) {
    object->set(library_field(reflected_class, name, descriptor).offset, value);
  };
  const auto attribute = [&](std::string_view name) { return component.attributes.find(pool, name); };
  const std::string_view descriptor = pool.utf8_at(component.descriptor);

  set("clazz", "Ljava/lang/Class;", record.mirror());
  set("name", "Ljava/lang/String;", TRY(intern_string(thread, pool.utf8_at(component.name))));
  set("type", "Ljava/lang/Class;", TRY(load_class_for_descriptor(thread, *record.loader, descriptor))->mirror());
  set("signature", "Ljava/lang/String;", TRY(attribute_string(thread, pool, attribute("Signature"))));
  set("annotations", "[B", TRY(attribute_bytes(thread, attribute("RuntimeVisibleAnnotations"))));
  set("typeAnnotations", "[B", TRY(attribute_bytes(thread, attribute("RuntimeVisibleTypeAnnotations"))));
  if (Method* accessor =
          lookup_method(record, pool.symbol_at(component.name), Symbol::intern("()" + std::string(descriptor))))
    set("accessor", "Ljava/lang/reflect/Method;", TRY(reflect_method(thread, *accessor)));
  return object.get();
}

struct ParameterInfo {
  i32 position;
  u16 name;
  u16 access;
};

Result<Ref<>> reflect_parameter(Thread& thread, Method& constructor, Handle<> executable, ParameterInfo parameter) {
  const ConstantPool& pool = *method_of_reflected(executable.get()).holder->pool;
  if (parameter.name >= pool.size())
    return raise(thread, exception::IllegalArgument, "Constant pool index out of bounds");
  if (parameter.name != 0 && pool.tag_at(parameter.name) != Tag::Utf8)
    return raise(thread, exception::IllegalArgument, "Wrong type at constant pool index");
  const Root<> name(thread, parameter.name != 0 ? TRY(new_string(thread, pool.utf8_at(parameter.name))) : nullptr);
  return construct(thread, constructor, {name, parameter.access, executable, parameter.position});
}

}  // namespace

JVM_EXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv* env, jclass mirror, jboolean public_only) {
  return declared_executables(env, mirror, public_only, *lib::ReflectMethod);
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv* env, jclass mirror, jboolean public_only) {
  return declared_executables(env, mirror, public_only, *lib::ReflectConstructor);
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv* env, jclass mirror, jboolean public_only) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    Class& type = class_of(mirror);
    TRY(link_class(thread, type));
    const std::vector fields =
        select_members(type.fields, public_only, [](const Field& field) { return !field.hints.has(Hints::kInjected); });
    return array_of(thread, *lib::ReflectField, fields, [&](Field* field) { return reflect_field(thread, *field); });
  });
}

JVM_EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv* env, jclass mirror) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    const Class& record = class_of(mirror);
    if (!record.is_record) return nullptr;
    ByteReader reader(record.attribute("Record"));
    std::vector<RecordComponent> components;
    for (u16 left = reader.read_u16(); left > 0; --left) components.push_back(RecordComponent::read(reader));
    Class& reflected_class = *TRY(library_class(thread, "java/lang/reflect/RecordComponent"));
    return array_of(thread, reflected_class, components, [&](const RecordComponent& component) {
      return reflect_component(thread, reflected_class, record, component);
    });
  });
}

JVM_EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv* env, jobject executable) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    const std::span<const u8> attribute =
        method_of_reflected(handle_of(executable).get()).attribute("MethodParameters");
    if (attribute.empty()) return nullptr;
    ByteReader reader(attribute);
    std::vector<ParameterInfo> parameters(reader.read_u8());
    for (i32 position = 0; ParameterInfo& parameter : parameters)
      parameter = {position++, reader.read_u16(), reader.read_u16()};
    Class& type = *TRY(library_class(thread, "java/lang/reflect/Parameter"));
    Method& constructor = library_method(type, "<init>", "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V");
    return array_of(thread, type, parameters, [&](ParameterInfo parameter) {
      return reflect_parameter(thread, constructor, handle_of(executable), parameter);
    });
  });
}

JVM_EXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv* env, jobject executable) {
  return in_vm<jbyteArray>(env, [&](Thread& thread) {
    return attribute_bytes(thread,
                           method_of_reflected(handle_of(executable).get()).attribute("RuntimeVisibleTypeAnnotations"));
  });
}

JVM_EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv* env, jobject field) {
  return in_vm<jbyteArray>(env, [&](Thread& thread) {
    return attribute_bytes(thread,
                           field_of_reflected(handle_of(field).get()).attribute("RuntimeVisibleTypeAnnotations"));
  });
}

}  // namespace dewar
