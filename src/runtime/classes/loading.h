// Finding, loading and initialising classes (JVMS 5.3 to 5.5).
#pragma once

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

// Opens the JDK's image, and loads and checks everything in library.def, with mirrors. It runs no Java code.
// `append_path` is -Xbootclasspath/a. On failure, returns what to tell the user.
[[nodiscard]] std::string bootstrap_classes(Thread& thread, const std::string& java_home,
                                            const std::string& append_path);

ClassLoader& boot_loader();
// The VM's side of a java.lang.ClassLoader, made on first use; the boot loader for null. It never collects.
ClassLoader& loader_of(Ref<> java_loader);
// Null for the boot loader.
Ref<> java_loader_of(const Class& type);

// Zeroed metadata that lives as long as the class. Takes a leaf lock.
void* allocate_metadata(const Class& type, size_t size);

// `name` is in internal form, and may be an array's. Throws NoClassDefFoundError.
Result<Class*> load_class(Thread& thread, ClassLoader& loader, std::string_view name);
// The same, but a class that does not exist is null or, from a user's loader, its ClassNotFoundException.
Result<Class*> find_class(Thread& thread, ClassLoader& loader, std::string_view name);
// Null unless `loader` is already recorded as initiating that name. Takes only a leaf lock.
Class* find_loaded_class(ClassLoader& loader, const Symbol* name);
// The class that a field descriptor, or "V", names.
Result<Class*> load_class_for_descriptor(Thread& thread, ClassLoader& loader, std::string_view descriptor);

// `name` may be null. `source` is for -verbose:class, and may be null.
Result<Class*> define_class(Thread& thread, ClassLoader& loader, const char* name, std::span<const u8> bytes,
                            Handle<> protection_domain, const char* source);

Class& primitive_class(BasicType type);
Class& primitive_array_class(BasicType element);
Result<Class*> array_class_of(Thread& thread, Class& component);

Result<void> link_class(Thread& thread, Class& type);
Result<void> initialize_slowly(Thread& thread, Class& type);

// Returns at once if this thread is running the initialiser.
inline Result<void> initialize(Thread& thread, Class& type) {
  if (type.is_initialized() || type.initializing_thread.load(std::memory_order_relaxed) == &thread) return {};
  return initialize_slowly(thread, type);
}

// For stack traces; each is null if there is none.
const Symbol* source_file_of(const Class& type);
const Symbol* module_name_of(const Class& type);
const Symbol* module_version_of(const Class& type);

// As in "java.lang.String is in module java.base of loader 'bootstrap'", joined as HotSpot joins them.
std::string describe_origins(const Class& first, const Class& second);

size_t loaded_class_count();

}  // namespace dewar
