// Finding and defining classes, and registering their native methods.
#include "api/jni/environment.h"
#include "api/jni/native_methods.h"
#include "runtime/call.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/definition.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/resolution.h"
#include "runtime/exceptions.h"
#include "runtime/stack/java_frames.h"

namespace dewar {
namespace {

// The loader of the running native method; in JNI_OnLoad, of the class that is loading the library; and on a thread
// with no Java frames, the system class loader.
Result<ClassLoader*> context_loader(Thread& thread) {
  const Class* caller = nullptr;
  walk_java_frames(thread, [&](const JavaFrame& frame) {
    caller = frame.method().holder;
    return false;
  });
  if (caller == nullptr) return &loader_of(TRY(call(thread, *lib::ClassLoader_getSystemClassLoader)).ref());
  if (caller->loader == &boot_loader() && caller->name->view() == "jdk/internal/loader/NativeLibraries") {
    const Ref<> loading = TRY(call(thread, library_method(*caller, "getFromClass", "()Ljava/lang/Class;"))).ref();
    if (loading) return class_of_mirror(loading).loader;
  }
  return caller->loader;
}

jclass find_class(JNIEnv* env, const char* name) {
  return in_vm<jclass>(env, [&](Thread& thread) -> Result<Class*> {
    if (name == nullptr) return raise(thread, exception::NoClassDefFound, "No class name given");
    TRY(check_name_length(thread, name));
    std::string_view internal_name = name;
    if (internal_name.contains('.')) return raise(thread, exception::NoClassDefFound, "%s", name);
    // HotSpot accepts a field descriptor, and libraries have come to pass one.
    if (internal_name.starts_with('L') && internal_name.ends_with(';'))
      internal_name = internal_name.substr(1, internal_name.size() - 2);
    Class* type = TRY(load_class(thread, *TRY(context_loader(thread)), internal_name));
    TRY(initialize(thread, *type));
    return type;
  });
}

jclass define(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  return in_vm<jclass>(env, [&](Thread& thread) {
    const std::span contents(reinterpret_cast<const u8*>(bytes), std::max(length, 0));
    return define_class(thread, loader_of(to_managed(loader)), name, contents, nullptr, nullptr);
  });
}

jclass get_superclass(JNIEnv* env, jclass mirror) {
  return in_vm<jclass>(env,
                       [&](Thread&) { return class_of(mirror).is_interface() ? nullptr : class_of(mirror).super; });
}

jboolean is_assignable_from(JNIEnv* env, jclass sub, jclass super) {
  return in_vm<jboolean>(env, [&](Thread&) { return class_of(sub).is_subtype_of(class_of(super)); });
}

jobject get_module(JNIEnv* env, jclass mirror) {
  return in_vm<jobject>(env, [object = handle_of(mirror)](Thread& thread) -> Result<Ref<>> {
    if (!object) return raise(thread, exception::NullPointer, "class is null");
    if (&object->type() != lib::Class) return raise(thread, exception::IllegalArgument, "Invalid class");
    return lib::Class_module.get(object.get());
  });
}

Result<void> register_native(Thread& thread, const Class& type, const JNINativeMethod& entry) {
  Method* method = lookup_method(type, Symbol::intern(entry.name), Symbol::intern(entry.signature));
  if (method == nullptr) {
    return raise(thread, exception::NoSuchMethod, "Method '%s.%s%s' name or signature does not match",
                 type.external_name().c_str(), entry.name, entry.signature);
  }
  if (!method->access.is_native())
    return raise(thread, exception::NoSuchMethod, "Method '%s' is not declared as native",
                 method->external_name().c_str());
  set_native_function(*method, entry.fnPtr);
  return {};
}

jint register_natives(JNIEnv* env, jclass mirror, const JNINativeMethod* entries, jint count) {
  return in_vm<jint>(env, [&](Thread& thread) {
    for (const JNINativeMethod& entry : std::span(entries, std::max(count, 0)))
      if (!register_native(thread, class_of(mirror), entry).ok()) return JNI_ERR;
    return JNI_OK;
  });
}

jint unregister_natives(JNIEnv* env, jclass mirror) {
  in_vm(env, [&](Thread&) {
    for (Method& method : class_of(mirror).methods)
      if (method.access.is_native()) set_native_function(method, nullptr);
  });
  return JNI_OK;
}

}  // namespace

void add_class_functions(JNINativeInterface_& table) {
  table.FindClass = find_class;
  table.DefineClass = define;
  table.GetSuperclass = get_superclass;
  table.IsAssignableFrom = is_assignable_from;
  table.GetModule = get_module;
  table.RegisterNatives = register_natives;
  table.UnregisterNatives = unregister_natives;
}

}  // namespace dewar
