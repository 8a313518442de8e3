// The natives of jdk.internal.reflect.ConstantPool, which the annotation parser reads through. Its constantPoolOop is
// the class's mirror.
#include <algorithm>

#include "api/jni/handles.h"
#include "api/jvm/object_arrays.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/member_resolution.h"
#include "runtime/classes/reflection.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

using Tags = std::initializer_list<Tag>;
constexpr Tags kAnyTag = {};
constexpr Tags kMethodTags = {Tag::Methodref, Tag::InterfaceMethodref};
constexpr Tags kMemberTags = {Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref};

// Gives native code `read(thread, pool)`, once `index` is known to be an entry with one of `tags`.
template <typename Native, typename Read>
Native read_entry(JNIEnv* env, jobject owner, jint index, Tags tags, Read read) {
  return in_vm<Native>(env, [&](Thread& thread) -> Native {
    ConstantPool& pool = *class_of(static_cast<jclass>(owner)).pool;
    const bool exists = index > 0 && static_cast<u32>(index) < pool.size();
    if (exists && (tags.size() == 0 || std::ranges::count(tags, pool.tag_at(index)) != 0))
      return jni_detail::to_native<Native>(thread, read(thread, pool));
    static_cast<void>(raise(thread, exception::IllegalArgument,
                            exists ? "Wrong type at constant pool index" : "Constant pool index out of bounds"));
    return {};
  });
}

Result<Class*> class_at(Thread& thread, ConstantPool& pool, u16 index, bool may_load) {
  if (!may_load && !resolves_without_loading(pool, index)) return nullptr;
  return resolve_class(thread, pool, index);
}

Result<Ref<>> member_at(Thread& thread, ConstantPool& pool, u16 index, bool may_load) {
  const Class* named = TRY(class_at(thread, pool, pool.class_index_at(index), may_load));
  if (named == nullptr) return nullptr;
  const auto [name, descriptor] = pool.member_at(index);
  if (pool.tag_at(index) == Tag::Fieldref) {
    if (Field* field = lookup_field(*named, name, descriptor)) return reflect_field(thread, *field);
  } else if (Method* method = lookup_method(*named, name, descriptor)) {
    return reflect_method(thread, *method);
  }
  return raise(thread, {"java/lang/RuntimeException"}, "Unable to look up %s in target class",
               pool.tag_at(index) == Tag::Fieldref ? "field" : "method");
}

jobject reflected_member(JNIEnv* env, jobject owner, jint index, Tags tags, bool may_load) {
  return read_entry<jobject>(env, owner, index, tags, [&](Thread& thread, ConstantPool& pool) {
    return member_at(thread, pool, index, may_load);
  });
}

Result<Ref<ObjectArray>> strings_of(Thread& thread, std::initializer_list<const Symbol*> texts) {
  return array_of(thread, *lib::String, texts, [&](const Symbol* text) { return new_string(thread, text->view()); });
}

}  // namespace

JVM_EXPORT jobject JVM_GetClassConstantPool(JNIEnv* env, jclass mirror) {
  return in_vm<jobject>(env, [&](Thread& thread) -> Result<Ref<>> {
    if (class_of(mirror).pool == nullptr) return nullptr;
    const Class& type = *TRY(library_class(thread, "jdk/internal/reflect/ConstantPool"));
    const Ref<> pool = TRY(new_instance(thread, type));
    pool->set(library_field(type, "constantPoolOop", "Ljava/lang/Object;").offset, handle_of(mirror).get());
    return pool;
  });
}

JVM_EXPORT jint JVM_ConstantPoolGetSize(JNIEnv* env, jobject, jobject owner) {
  return in_vm<jint>(env, [&](Thread&) { return class_of(static_cast<jclass>(owner)).pool->size(); });
}

JVM_EXPORT jbyte JVM_ConstantPoolGetTagAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jbyte>(env, owner, index, kAnyTag,
                           [&](Thread&, ConstantPool& pool) { return pool.tag_number_at(index); });
}

JVM_EXPORT jclass JVM_ConstantPoolGetClassAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jclass>(env, owner, index, {Tag::Class},
                            [&](Thread& thread, ConstantPool& pool) { return class_at(thread, pool, index, true); });
}

JVM_EXPORT jclass JVM_ConstantPoolGetClassAtIfLoaded(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jclass>(env, owner, index, {Tag::Class},
                            [&](Thread& thread, ConstantPool& pool) { return class_at(thread, pool, index, false); });
}

JVM_EXPORT jobject JVM_ConstantPoolGetMethodAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return reflected_member(env, owner, index, kMethodTags, true);
}

JVM_EXPORT jobject JVM_ConstantPoolGetMethodAtIfLoaded(JNIEnv* env, jobject, jobject owner, jint index) {
  return reflected_member(env, owner, index, kMethodTags, false);
}

JVM_EXPORT jobject JVM_ConstantPoolGetFieldAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return reflected_member(env, owner, index, {Tag::Fieldref}, true);
}

JVM_EXPORT jobject JVM_ConstantPoolGetFieldAtIfLoaded(JNIEnv* env, jobject, jobject owner, jint index) {
  return reflected_member(env, owner, index, {Tag::Fieldref}, false);
}

JVM_EXPORT jobjectArray JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jobjectArray>(env, owner, index, kMemberTags, [&](Thread& thread, ConstantPool& pool) {
    const auto [name, descriptor] = pool.member_at(index);
    return strings_of(thread, {pool.text_symbol_at(pool.class_index_at(index)), name, descriptor});
  });
}

JVM_EXPORT jint JVM_ConstantPoolGetClassRefIndexAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jint>(env, owner, index, kMemberTags,
                          [&](Thread&, ConstantPool& pool) { return pool.class_index_at(index); });
}

JVM_EXPORT jint JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jint>(env, owner, index,
                          {Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref, Tag::InvokeDynamic},
                          [&](Thread&, ConstantPool& pool) { return pool.name_and_type_index_at(index); });
}

JVM_EXPORT jobjectArray JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jobjectArray>(env, owner, index, {Tag::NameAndType}, [&](Thread& thread, ConstantPool& pool) {
    const auto [name, descriptor] = pool.name_and_type_at(index);
    return strings_of(thread, {name, descriptor});
  });
}

JVM_EXPORT jint JVM_ConstantPoolGetIntAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jint>(env, owner, index, {Tag::Integer},
                          [&](Thread&, ConstantPool& pool) { return pool.bits32_at(index); });
}

JVM_EXPORT jlong JVM_ConstantPoolGetLongAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jlong>(env, owner, index, {Tag::Long},
                           [&](Thread&, ConstantPool& pool) { return pool.bits64_at(index); });
}

JVM_EXPORT jfloat JVM_ConstantPoolGetFloatAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jfloat>(env, owner, index, {Tag::Float},
                            [&](Thread&, ConstantPool& pool) { return std::bit_cast<float>(pool.bits32_at(index)); });
}

JVM_EXPORT jdouble JVM_ConstantPoolGetDoubleAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jdouble>(env, owner, index, {Tag::Double},
                             [&](Thread&, ConstantPool& pool) { return std::bit_cast<double>(pool.bits64_at(index)); });
}

JVM_EXPORT jstring JVM_ConstantPoolGetStringAt(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jstring>(env, owner, index, {Tag::String}, [&](Thread& thread, ConstantPool& pool) {
    return intern_string(thread, pool.text_at(index));
  });
}

JVM_EXPORT jstring JVM_ConstantPoolGetUTF8At(JNIEnv* env, jobject, jobject owner, jint index) {
  return read_entry<jstring>(env, owner, index, {Tag::Utf8}, [&](Thread& thread, ConstantPool& pool) {
    return new_string(thread, pool.utf8_at(index));
  });
}

}  // namespace dewar
