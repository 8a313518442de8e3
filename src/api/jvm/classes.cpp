// The natives of java.lang.Class that describe the class itself.
#include "api/builtins.h"
#include "api/jni/handles.h"
#include "classfile/class_file.h"
#include "object/class_definition.h"
#include "runtime/classes/mirrors.h"
#include "runtime/classes/reflection.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

bool is_instance(Thread&, Handle<> mirror, Handle<> object) {
  return object && object->type().is_subtype_of(class_of_mirror(mirror.get()));
}

Result<bool> is_assignable_from(Thread& thread, Handle<> mirror, Handle<> other) {
  if (!other) return raise(thread, exception::NullPointer);
  return class_of_mirror(other.get()).is_subtype_of(class_of_mirror(mirror.get()));
}

Ref<> superclass(Thread&, Handle<> mirror) {
  const Class& type = class_of_mirror(mirror.get());
  return type.super != nullptr && !type.is_interface() ? type.super->mirror() : nullptr;
}

bool is_hidden(Thread&, Handle<> mirror) { return class_of_mirror(mirror.get()).is_hidden; }

Result<i32> access_flags(Thread& thread, Handle<> mirror) {
  if (!mirror) return raise(thread, exception::NullPointer);
  return class_of_mirror(mirror.get()).access.bits;
}

const Builtins kClass("java/lang/Class",
                      {builtin<is_instance>("isInstance"), builtin<is_assignable_from>("isAssignableFrom"),
                       builtin<superclass>("getSuperclass"), builtin<is_hidden>("isHidden")});
const Builtins kReflection("jdk/internal/reflect/Reflection", {builtin<access_flags>("getClassAccessFlags")});

jbyteArray class_attribute_bytes(JNIEnv* env, jclass mirror, std::string_view name) {
  return in_vm<jbyteArray>(env,
                           [&](Thread& thread) { return attribute_bytes(thread, class_of(mirror).attribute(name)); });
}

}  // namespace

JVM_EXPORT jstring JVM_InitClassName(JNIEnv* env, jclass mirror) {
  return in_vm<jstring>(env, [&](Thread& thread) -> Result<Ref<>> {
    const Ref<> name = TRY(intern_string(thread, class_of(mirror).external_name()));
    lib::Class_name.set(handle_of(mirror).get(), name, std::memory_order_release);
    return name;
  });
}

JVM_EXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv* env, jclass mirror) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) { return mirrors_of(thread, class_of(mirror).interfaces); });
}

JVM_EXPORT jboolean JVM_IsInterface(JNIEnv* env, jclass mirror) {
  return in_vm<jboolean>(env, [&](Thread&) { return class_of(mirror).is_interface(); });
}

JVM_EXPORT jboolean JVM_IsHiddenClass(JNIEnv* env, jclass mirror) {
  return in_vm<jboolean>(env, [&](Thread& thread) { return is_hidden(thread, handle_of(mirror)); });
}

JVM_EXPORT jboolean JVM_IsRecord(JNIEnv* env, jclass mirror) {
  return in_vm<jboolean>(env, [&](Thread&) { return class_of(mirror).is_record; });
}

JVM_EXPORT jint JVM_GetClassAccessFlags(JNIEnv* env, jclass mirror) {
  return in_vm<jint>(env, [&](Thread& thread) { return access_flags(thread, handle_of(mirror)); });
}

JVM_EXPORT jint JVM_GetClassFileVersion(JNIEnv* env, jclass mirror) {
  return in_vm<jint>(env, [&](Thread&) -> u32 {
    const ClassDefinition* definition = class_of(mirror).element_type().definition;
    return definition != nullptr ? u32{definition->minor_version} << 16 | definition->major_version : kNewestVersion;
  });
}

JVM_EXPORT jstring JVM_GetClassSignature(JNIEnv* env, jclass mirror) {
  return in_vm<jstring>(env, [&](Thread& thread) -> Result<Ref<>> {
    const Class& type = class_of(mirror);
    if (type.pool == nullptr) return nullptr;
    return attribute_string(thread, *type.pool, type.attribute("Signature"));
  });
}

JVM_EXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv* env, jclass mirror) {
  return class_attribute_bytes(env, mirror, "RuntimeVisibleAnnotations");
}

JVM_EXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv* env, jclass mirror) {
  return class_attribute_bytes(env, mirror, "RuntimeVisibleTypeAnnotations");
}

}  // namespace dewar
