#include "runtime/classes/mirrors.h"

#include "classfile/class_file.h"
#include "object/class_definition.h"
#include "object/constant_pool.h"
#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/classes/class_loader.h"

namespace dewar {
namespace {

// As Class.getModifiers: those of the source, which for a nested class are not the class file's.
u16 modifiers_of(const Class& type) {
  if (type.is_array()) {
    constexpr u16 kVisibility = AccessFlags::kPublic | AccessFlags::kProtected | AccessFlags::kPrivate;
    return (modifiers_of(type.element_type()) & kVisibility) | AccessFlags::kAbstract | AccessFlags::kFinal;
  }
  const std::optional row = nesting_of(type);
  return (row ? nested_class_access(*row, type.definition->major_version) : type.access).bits & ~AccessFlags::kSuper;
}

}  // namespace

std::optional<InnerClassRow> nesting_of(const Class& type) {
  for (const InnerClassRow row : InnerClassTable(type.attribute("InnerClasses").data())) {
    if (row.inner == type.definition->this_class || type.pool->text_at(row.inner) == type.name->view()) return row;
  }
  return std::nullopt;
}

Result<void> create_mirror(Thread& thread, Class& type, Handle<> protection_domain, Handle<> class_data) {
  if (lib::Class == nullptr) return {};
  lay_out_static_fields(type, lib::Class->instance_size);
  // Mirrors live long, and static fields are the roots of much else.
  const Ref<> mirror = TRY(allocate_slowly(thread, type.mirror_size, Placement::Old));
  mirror->status.store(lib::Class->id(), std::memory_order_relaxed);
  lib::Class_class_id.set(mirror, type.id());
  lib::Class_modifiers.set(mirror, modifiers_of(type));
  lib::Class_primitive.set(mirror, type.is_primitive());
  lib::Class_classLoader.set(mirror, java_loader_of(type));
  lib::Class_module.set(mirror, module_of(type).java_object());
  lib::Class_protectionDomain.set(mirror, protection_domain.get());
  lib::Class_classData.set(mirror, class_data.get());
  if (type.is_array()) lib::Class_componentType.set(mirror, type.component->mirror());
  type.mirror_slot = type.owner->keep(mirror);
  return {};
}

Result<Ref<ObjectArray>> mirrors_of(Thread& thread, std::span<Class* const> classes) {
  const Ref<ObjectArray> array = TRY(new_object_array(thread, *lib::Class, static_cast<i32>(classes.size())));
  for (size_t i = 0; i < classes.size(); ++i) array->put(i, classes[i]->mirror());
  return array;
}

}  // namespace dewar
