#include "runtime/classes/array_classes.h"

#include "classfile/names.h"
#include "object/library.h"
#include "object/supertypes.h"
#include "object/virtual_table.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/mirrors.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

constexpr std::string_view kPrimitiveDescriptors = "ZBCSIJFDV";
constexpr u16 kUnextendable = AccessFlags::kAbstract | AccessFlags::kFinal;

Class* primitive_classes['Z' - 'A' + 1];  // By descriptor.
Class* array_interfaces[2];

Class*& primitive_slot(BasicType type) { return primitive_classes[static_cast<char>(type) - 'A']; }

Result<void> complete(Thread& thread, Class& type) {
  type.state.store(ClassState::Initialized, std::memory_order_relaxed);
  record_supertypes(type, type.owner->metadata);
  build_vtable(type);
  return create_mirror(thread, type);
}

Result<Class*> create_array_class(Thread& thread, Class& component) {
  if (component.basic_type == BasicType::Void) return raise(thread, exception::IllegalArgument);
  if (component.name->view().find_first_not_of('[') == kMaxArrayDimensions)
    return raise(thread, exception::IllegalArgument, "Array type has more than %u dimensions", kMaxArrayDimensions);
  Class* type = component.owner->make_class(lib::Object->vtable_length);
  if (type == nullptr) return raise_out_of_memory(thread, "Compressed class space");
  type->kind = component.is_primitive() ? ClassKind::PrimitiveArray : ClassKind::ObjectArray;
  type->basic_type = BasicType::Reference;
  type->element_size = size_of(component.basic_type);
  type->access.bits = (component.access.bits & AccessFlags::kPublic) | kUnextendable;
  type->name = Symbol::intern("[" + descriptor_of(component));
  type->super = lib::Object;
  type->interfaces = array_interfaces;
  type->component = &component;
  type->component_id = component.id();
  type->loader = component.loader;
  type->package = component.package;
  TRY(complete(thread, *type));
  return type;
}

}  // namespace

Result<void> create_primitive_classes(Thread& thread) {
  array_interfaces[0] = lib::Cloneable;
  array_interfaces[1] = lib::Serializable;
  for (const char& descriptor : kPrimitiveDescriptors) {
    Class& type = *boot_loader().make_class(0);
    type.kind = ClassKind::Primitive;
    type.basic_type = static_cast<BasicType>(descriptor);
    type.access.bits = AccessFlags::kPublic | kUnextendable;
    type.name = Symbol::intern(source_type_name({&descriptor, 1}));
    type.loader = &boot_loader();
    TRY(complete(thread, type));
    type.owner->add_defined_class(type);
    primitive_slot(type.basic_type) = &type;
    if (type.basic_type != BasicType::Void) TRY(array_class_of(thread, type));
  }
  return {};
}

Class& primitive_class(BasicType type) { return *primitive_slot(type); }

Class& primitive_array_class(BasicType element) {
  return *primitive_class(element).array_class.load(std::memory_order_relaxed);
}

Class* find_primitive_class(std::string_view name) {
  for (Class* type : primitive_classes) {
    if (type != nullptr && type->name->view() == name) return type;
  }
  return nullptr;
}

// Racing threads each make one, and the first to finish wins.
Result<Class*> array_class_of(Thread& thread, Class& component) {
  Class* known = component.array_class.load(std::memory_order_acquire);
  if (known != nullptr) return known;
  Class* made = TRY(create_array_class(thread, component));
  if (!component.array_class.compare_exchange_strong(known, made)) return known;
  made->owner->add_defined_class(*made);
  return made;
}

std::string descriptor_of(const Class& type) {
  if (type.is_primitive()) return {static_cast<char>(type.basic_type)};
  const std::string name(type.name->view());
  return type.is_array() ? name : "L" + name + ";";
}

}  // namespace dewar
