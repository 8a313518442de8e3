// The natives that relate classes to each other: nesting, nests and sealing.
#include <vector>

#include "api/builtins.h"
#include "api/jni/handles.h"
#include "object/constant_pool.h"
#include "runtime/allocation.h"
#include "runtime/classes/access.h"
#include "runtime/classes/mirrors.h"
#include "runtime/classes/resolution.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

// Whether a Class entry of `user` means `type`. Only an entry with the right name is resolved.
Result<bool> refers_to(Thread& thread, const Class& user, u16 index, const Class& type) {
  if (index == 0 || user.pool->text_at(index) != type.name->view()) return false;
  return TRY(resolve_class(thread, *user.pool, index)) == &type;
}

// `outer` must list `inner` as its member.
Result<void> check_nesting_agrees(Thread& thread, const Class& outer, const Class& inner) {
  for (const InnerClassRow row : InnerClassTable(outer.attribute("InnerClasses").data())) {
    if (TRY(refers_to(thread, outer, row.outer, outer)) && TRY(refers_to(thread, outer, row.inner, inner))) return {};
  }
  return raise(thread, exception::IncompatibleClassChange, "%s and %s disagree on InnerClasses attribute",
               outer.external_name().c_str(), inner.external_name().c_str());
}

// Those of the listed classes that can be resolved.
Result<std::vector<Class*>> resolvable_classes(Thread& thread, const Class& user, std::span<const u8> attribute) {
  std::vector<Class*> classes;
  for (const u16 index : IndexTable(attribute.data())) {
    const Result<Class*> type = resolve_class(thread, *user.pool, index);
    if (!type.ok()) {
      TRY(ignore_unless_fatal(thread));
    } else if (!type.value()->is_array()) {
      classes.push_back(type.value());
    }
  }
  return classes;
}

Result<bool> nest_mates(Thread& thread, Handle<> first, Handle<> second) {
  return are_nest_mates(thread, class_of_mirror(first.get()), class_of_mirror(second.get()));
}

const Builtins kReflection("jdk/internal/reflect/Reflection", {builtin<nest_mates>("areNestMates")});

}  // namespace

JVM_EXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv* env, jclass mirror) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    const Class& type = class_of(mirror);
    std::vector<Class*> members;
    for (const InnerClassRow row : InnerClassTable(type.attribute("InnerClasses").data())) {
      if (TRY(refers_to(thread, type, row.outer, type)))
        members.push_back(TRY(resolve_class(thread, *type.pool, row.inner)));
    }
    return mirrors_of(thread, members);
  });
}

JVM_EXPORT jclass JVM_GetDeclaringClass(JNIEnv* env, jclass mirror) {
  return in_vm<jclass>(env, [&](Thread& thread) -> Result<Class*> {
    const Class& type = class_of(mirror);
    const std::optional row = nesting_of(type);
    if (!row || row->outer == 0) return nullptr;
    Class* outer = TRY(resolve_class(thread, *type.pool, row->outer));
    TRY(check_nesting_agrees(thread, *outer, type));
    return outer;
  });
}

JVM_EXPORT jstring JVM_GetSimpleBinaryName(JNIEnv* env, jclass mirror) {
  return in_vm<jstring>(env, [&](Thread& thread) -> Result<Ref<>> {
    const Class& type = class_of(mirror);
    const std::optional row = nesting_of(type);
    if (!row || row->simple_name == 0) return nullptr;
    return intern_string(thread, type.pool->utf8_at(row->simple_name));
  });
}

// The class, and the method's name and descriptor if there is a method.
JVM_EXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv* env, jclass mirror) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    const Class& type = class_of(mirror);
    const std::span<const u8> attribute = type.attribute("EnclosingMethod");
    if (attribute.empty()) return nullptr;
    const Class& enclosing = *TRY(resolve_class(thread, *type.pool, u16_at(attribute.data())));
    const Root info(thread, TRY(new_object_array(thread, *lib::Object, 3)));
    info->put(0, enclosing.mirror());
    const u16 method = u16_at(attribute.data() + 2);
    if (method == 0) return info.get();
    const auto [name, descriptor] = type.pool->name_and_type_at(method);
    for (size_t index = 1; const Symbol* text : {name, descriptor}) {
      const Ref<> string = TRY(new_string(thread, text->view()));
      info->put(index++, string);
    }
    return info.get();
  });
}

JVM_EXPORT jboolean JVM_AreNestMates(JNIEnv* env, jclass first, jclass second) {
  return in_vm<jboolean>(env, [&](Thread& thread) { return nest_mates(thread, handle_of(first), handle_of(second)); });
}

JVM_EXPORT jclass JVM_GetNestHost(JNIEnv* env, jclass mirror) {
  return in_vm<jclass>(env, [&](Thread& thread) { return nest_host_of(thread, class_of(mirror)); });
}

JVM_EXPORT jobjectArray JVM_GetNestMembers(JNIEnv* env, jclass mirror) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    Class* host = TRY(nest_host_of(thread, class_of(mirror)));
    std::vector members{host};
    for (Class* listed : TRY(resolvable_classes(thread, *host, host->attribute("NestMembers")))) {
      if (TRY(nest_host_of(thread, *listed)) == host) members.push_back(listed);
    }
    return mirrors_of(thread, members);
  });
}

JVM_EXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv* env, jclass mirror) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) -> Result<Ref<ObjectArray>> {
    const Class& type = class_of(mirror);
    const std::span<const u8> attribute = type.attribute("PermittedSubclasses");
    if (attribute.empty()) return nullptr;
    return mirrors_of(thread, TRY(resolvable_classes(thread, type, attribute)));
  });
}

}  // namespace dewar
