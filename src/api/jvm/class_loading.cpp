// The natives of ClassLoader, BootLoader and Class.forName.
#include "api/builtins.h"
#include "api/jni/handles.h"
#include "api/jvm/object_arrays.h"
#include "classfile/names.h"
#include "runtime/classes/access.h"
#include "runtime/classes/array_classes.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/definition.h"
#include "runtime/classes/modules.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"
#include "runtime/unloading.h"

namespace dewar {
namespace {

// As in MethodHandleNatives.Constants.
constexpr jint kNestmateClass = 1, kHiddenClass = 2, kStrongLoaderLink = 4, kAccessVmAnnotations = 8;

std::span<const u8> bytes_of(const jbyte* bytes, jsize length) {
  return {reinterpret_cast<const u8*>(bytes), static_cast<size_t>(length)};
}

Result<Class*> initialized_if(Thread& thread, Class* type, bool wanted) {
  if (wanted) TRY(initialize(thread, *type));
  return type;
}

// The class library reads the image through the VM's own mapping, so that the classes that its loaders define from
// there are not copied. Null makes it map the file itself.
Result<Ref<>> image_buffer(Thread& thread, Handle<> path) {
  const std::span<const u8> image = mapped_runtime_image();
  if (image.empty() || to_utf8(path.get()) != runtime_image_path()) return nullptr;
  const Class& buffer = *TRY(library_class(thread, "java/nio/DirectByteBuffer"));
  return construct(thread, library_method(buffer, "<init>", "(JJ)V"),
                   {static_cast<i64>(bits_of_pointer(image.data())), static_cast<i64>(image.size())});
}

const Builtins kImageBuffer("jdk/internal/jimage/NativeImageBuffer", {builtin<image_buffer>("getNativeMap")});

}  // namespace

JVM_EXPORT jclass JVM_FindPrimitiveClass(JNIEnv* env, const char* name) {
  return in_vm<jclass>(env, [&](Thread& thread) -> Result<Class*> {
    if (Class* type = find_primitive_class(name)) return type;
    return raise(thread, exception::ClassNotFound, "%s", name);
  });
}

JVM_EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv* env, const char* name) {
  return in_vm<jclass>(env, [&](Thread& thread) { return find_class(thread, boot_loader(), name); });
}

JVM_EXPORT jclass JVM_FindClassFromCaller(JNIEnv* env, const char* name, jboolean initializes, jobject loader, jclass) {
  return in_vm<jclass>(env, [&](Thread& thread) -> Result<Class*> {
    Class* type = TRY(find_class(thread, loader_of(handle_of(loader).get()), name));
    if (type == nullptr) return raise(thread, exception::ClassNotFound, "%s", name);
    return initialized_if(thread, type, initializes);
  });
}

JVM_EXPORT jclass JVM_FindClassFromClass(JNIEnv* env, const char* name, jboolean initializes, jclass from) {
  return in_vm<jclass>(env, [&](Thread& thread) -> Result<Class*> {
    ClassLoader& loader = from != nullptr ? *class_of(from).loader : boot_loader();
    return initialized_if(thread, TRY(load_class(thread, loader, name)), initializes);
  });
}

JVM_EXPORT jclass JVM_FindLoadedClass(JNIEnv* env, jobject loader, jstring name) {
  return in_vm<jclass>(env, [&](Thread&) -> Class* {
    const Symbol* symbol = name != nullptr ? Symbol::find(with_slashes(to_utf8(handle_of(name).get()))) : nullptr;
    return symbol != nullptr ? find_loaded_class(loader_of(handle_of(loader).get()), symbol) : nullptr;
  });
}

JVM_EXPORT jclass JVM_DefineClassWithSource(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes,
                                            jsize length, jobject protection_domain, const char* source) {
  return in_vm<jclass>(env, [&](Thread& thread) {
    return define_class(thread, loader_of(handle_of(loader).get()), name, bytes_of(bytes, length),
                        handle_of(protection_domain), source);
  });
}

JVM_EXPORT jclass JVM_DefineClass(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length,
                                  jobject protection_domain) {
  return JVM_DefineClassWithSource(env, name, loader, bytes, length, protection_domain, nullptr);
}

JVM_EXPORT jclass JVM_LookupDefineClass(JNIEnv* env, jclass lookup_mirror, const char* name, const jbyte* bytes,
                                        jsize length, jobject protection_domain, jboolean initializes, jint options,
                                        jobject class_data) {
  return in_vm<jclass>(env, [&](Thread& thread) -> Result<Class*> {
    if (lookup_mirror == nullptr) return raise(thread, exception::IllegalArgument, "Lookup class is null");
    Class& lookup = class_of(lookup_mirror);
    const bool is_internal = (options & kAccessVmAnnotations) != 0;  // No public API sets it.
    std::optional<OwnerPin> own_owner;
    // The earliest classes stay with the boot loader, which gives them their module once there is one.
    if ((options & (kHiddenClass | kStrongLoaderLink)) == kHiddenClass && is_java_base_defined())
      watch_owner(own_owner.emplace(*new MetadataOwner(true)).owner());
    const DefinitionRequest request{
        .name = name,
        .protection_domain = handle_of(protection_domain),
        .source = lookup.name->c_str(),
        .is_trusted = is_internal && lookup.loader->is_boot(),
        .is_hidden = (options & kHiddenClass) != 0,
        .honours_annotations = is_internal,
        .own_owner = own_owner ? &own_owner->owner() : nullptr,
        .nest_host = (options & kNestmateClass) != 0 ? TRY(nest_host_of(thread, lookup)) : nullptr,
        .class_data = handle_of(class_data),
    };
    Class* type = TRY(define_class(thread, *lookup.loader, ClassBytes::lasting(bytes_of(bytes, length)), request));
    TRY(link_class(thread, *type));
    return initialized_if(thread, type, initializes);
  });
}

JVM_EXPORT jstring JVM_GetSystemPackage(JNIEnv* env, jstring name) {
  return in_vm<jstring>(env, [&](Thread& thread) -> Result<Ref<>> {
    const Package* package = find_package(boot_loader(), to_utf8(handle_of(name).get()));
    const Symbol* location = package != nullptr ? package->boot_location.load() : nullptr;
    if (location == nullptr) return nullptr;
    const Symbol* of_module = package->module.location;
    return new_string(thread, (of_module != nullptr ? of_module : location)->view());
  });
}

JVM_EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv* env) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) {
    std::vector packages = packages_of(boot_loader());
    std::erase_if(packages, [](const Package* package) {
      return package->boot_location == nullptr || package->name->view().empty();
    });
    return array_of(thread, *lib::String, packages,
                    [&](const Package* package) { return new_string(thread, package->name->view()); });
  });
}

}  // namespace dewar
