// The natives of java.lang.Module.
#include "runtime/classes/modules.h"

#include "api/jni/handles.h"
#include "classfile/names.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

const Symbol* optional_symbol(jstring text) {
  return text != nullptr ? Symbol::intern(to_utf8(handle_of(text).get())) : nullptr;
}

Result<Module*> known_module(Thread& thread, jobject java_module, const char* role) {
  if (java_module == nullptr) return raise(thread, exception::NullPointer, "%s is null", role);
  if (Module* module = module_of_object(handle_of(java_module).get())) return module;
  return raise(thread, exception::IllegalArgument, "%s is invalid", role);
}

// Calls `widen` on the package, unless its module exports everything anyway.
template <typename Widen>
Result<void> change_exports(Thread& thread, jobject from, jstring name, Widen widen) {
  if (name == nullptr) return raise(thread, exception::NullPointer, "package is null");
  Module& module = *TRY(known_module(thread, from, "from_module"));
  if (!module.is_named() || module.is_open) return {};
  const std::string package_name = with_slashes(to_utf8(handle_of(name).get()));
  Package* package = find_package(module.loader, package_name);
  if (package == nullptr || &package->module != &module)
    return raise(thread, exception::IllegalArgument, "Package %s not found in from_module %s", package_name.c_str(),
                 module.name->c_str());
  widen(*package);
  return {};
}

}  // namespace

JVM_EXPORT void JVM_DefineModule(JNIEnv* env, jobject module, jboolean is_open, jstring version, jstring location,
                                 jobjectArray packages) {
  in_vm(env, [&](Thread& thread) -> Result<void> {
    if (module == nullptr) return raise(thread, exception::NullPointer, "Null module object");
    ModuleDescription description{optional_symbol(version), optional_symbol(location), is_open != 0};
    for (const Ref<> name : packages != nullptr ? handle_of<ObjectArray>(packages)->elements() : std::span<Ref<>>()) {
      if (!name || &name->type() != lib::String) return raise(thread, exception::IllegalArgument, "Bad package name");
      description.packages.push_back(with_slashes(to_utf8(name)));
    }
    return define_module(thread, handle_of(module), description);
  });
}

JVM_EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv* env, jobject module) {
  in_vm(env, [&](Thread&) { set_boot_unnamed_module(handle_of(module).get()); });
}

JVM_EXPORT void JVM_AddModuleExports(JNIEnv* env, jobject from, jstring name, jobject to) {
  in_vm(env, [&](Thread& thread) -> Result<void> {
    const Module* other = TRY(known_module(thread, to, "to_module"));
    return change_exports(thread, from, name, [&](Package& package) { add_export(package, other); });
  });
}

JVM_EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv* env, jobject from, jstring name) {
  in_vm(env, [&](Thread& thread) {
    return change_exports(thread, from, name, [](Package& package) { add_export(package, nullptr); });
  });
}

JVM_EXPORT void JVM_AddModuleExportsToAll(JNIEnv* env, jobject from, jstring name) {
  in_vm(env, [&](Thread& thread) { return change_exports(thread, from, name, export_to_all); });
}

JVM_EXPORT void JVM_AddReadsModule(JNIEnv* env, jobject from, jobject source) {
  in_vm(env, [&](Thread& thread) -> Result<void> {
    Module& reader = *TRY(known_module(thread, from, "from_module"));
    add_reads(reader, source != nullptr ? TRY(known_module(thread, source, "to_module")) : nullptr);
    return {};
  });
}

}  // namespace dewar
