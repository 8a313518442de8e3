#include "runtime/classes/loading.h"

#include "classfile/names.h"
#include "object/constant_pool.h"
#include "object/library.h"
#include "runtime/call.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/class_table.h"
#include "runtime/classes/definition.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

// Programs probe for names that do not exist, so a name is not interned until a class has it.
Class* find_recorded(ClassLoader& loader, std::string_view name) {
  const Symbol* symbol = Symbol::find(name);
  return symbol != nullptr ? find_loaded_class(loader, symbol) : nullptr;
}

// JVMS 5.3.1.
Result<Class*> load_from_boot_path(Thread& thread, std::string_view name) {
  std::optional file = is_class_name(name) ? find_boot_class_file(thread, name) : std::nullopt;
  if (!file) return nullptr;
  Class* type = TRY(
      define_class(thread, boot_loader(), std::move(file->bytes),
                   {.name = Symbol::intern(name)->c_str(), .source = file->location->c_str(), .accepts_rival = true}));
  type->package->boot_location = file->location;
  return type;
}

// JVMS 5.3.2.
Result<Class*> ask_user_loader(Thread& thread, ClassLoader& loader, std::string_view name) {
  const LoaderLock lock(thread, loader);
  if (Class* raced = find_recorded(loader, name)) return raced;
  const Ref<> binary_name = TRY(new_string(thread, with_dots(name)));
  const Ref<> mirror =
      TRY(call_virtual(thread, *lib::ClassLoader_loadClass, {loader.java_object().get(), binary_name})).ref();
  if (!mirror) return nullptr;
  Class& type = class_of_mirror(mirror);
  if (type.name->view() != name || type.is_primitive() || type.is_hidden) return nullptr;
  return record_class(thread, loader, type);
}

// JVMS 5.3.3.
Result<Class*> find_array_class(Thread& thread, ClassLoader& loader, std::string_view descriptor) {
  if (!is_field_descriptor(descriptor)) return nullptr;
  const size_t dimensions = descriptor.find_first_not_of('[');
  const BasicType element = basic_type_of(descriptor.substr(dimensions));
  Class* type = element == BasicType::Reference ? TRY(find_class(thread, loader, element_class_name(descriptor)))
                                                : &primitive_class(element);
  for (size_t i = 0; type != nullptr && i < dimensions; ++i) type = TRY(array_class_of(thread, *type));
  return type;
}

}  // namespace

Result<Class*> find_class(Thread& thread, ClassLoader& loader, std::string_view name) {
  if (name.starts_with('[')) return find_array_class(thread, loader, name);
  if (Class* known = find_recorded(loader, name)) return known;
  return loader.is_boot() ? load_from_boot_path(thread, name) : ask_user_loader(thread, loader, name);
}

Result<Class*> load_class(Thread& thread, ClassLoader& loader, std::string_view name) {
  const Result<Class*> found = find_class(thread, loader, name);
  if (found.ok() && found.value() != nullptr) return found;
  if (found.ok()) return raise(thread, exception::NoClassDefFound, "%s", std::string(name).c_str());
  if (!thread.pending_exception->type().is_subtype_of(*lib::ClassNotFoundException)) return Thrown{};
  const Root cause(thread, take_exception(thread));
  return raise_with_cause(thread, exception::NoClassDefFound, std::string(name).c_str(), cause);
}

Result<Class*> load_class_for_descriptor(Thread& thread, ClassLoader& loader, std::string_view descriptor) {
  const BasicType type = basic_type_of(descriptor);
  if (type != BasicType::Reference) return &primitive_class(type);
  return load_class(thread, loader, descriptor[0] == '[' ? descriptor : element_class_name(descriptor));
}

const Symbol* source_file_of(const Class& type) {
  const std::span<const u8> attribute = type.attribute("SourceFile");
  return attribute.empty() ? nullptr : type.pool->symbol_at(u16_at(attribute.data()));
}

}  // namespace dewar
