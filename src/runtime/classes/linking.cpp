// Linking (JVMS 5.4). Layout and virtual tables are settled when a class is defined, so what is left of preparation is
// to impose the loading constraints of overriding (5.4.2). That and verification are idempotent, so racing threads need
// no lock.
#include "base/text.h"
#include "classfile/names.h"
#include "object/supertypes.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/class_table.h"
#include "runtime/classes/lookup.h"
#include "runtime/classes/native_stack.h"
#include "runtime/classes/origins.h"
#include "runtime/classes/verification.h"

namespace dewar {
namespace {

std::string describe_dispute(const Class& type, const Method& selected, const Method& overridden,
                             const Symbol* disputed) {
  const Class& provider = *selected.holder;
  const Class& super = *overridden.holder;
  const std::string outcome =
      " have different Class objects for the type " + with_dots(disputed->view()) + " used in the signature ";
  if (super.is_interface()) {
    return format(
        "in interface itable initialization for class %s: when selecting method '%s' the class loader %s for super "
        "interface %s, and the class loader %s of the selected method's %s, %s%s(%s; %s)",
        type.external_name().c_str(), overridden.external_name().c_str(), describe_loader(*super.loader).c_str(),
        super.external_name().c_str(), describe_loader(*provider.loader).c_str(), describe_kind(provider),
        provider.external_name().c_str(), outcome.c_str(), describe_origin_with_parent(super).c_str(),
        describe_origin_with_parent(provider).c_str());
  }
  return format(
      "for class %s: when selecting overriding method '%s' the class loader %s of the selected method's type %s, and "
      "the class loader %s for its super type %s%s(%s; %s)",
      type.external_name().c_str(), selected.external_name().c_str(), describe_loader(*provider.loader).c_str(),
      provider.external_name().c_str(), describe_loader(*super.loader).c_str(), super.external_name().c_str(),
      outcome.c_str(), describe_origin_with_parent(provider).c_str(), describe_origin_with_parent(super).c_str());
}

Result<void> constrain_override(Thread& thread, const Class& type, const Method& selected, const Method& overridden) {
  const Symbol* disputed =
      constrain_loaders(selected.descriptor->view(), *selected.holder->loader, *overridden.holder->loader);
  if (disputed == nullptr) return {};
  return raise(thread, exception::Linkage, "loader constraint violation %s",
               describe_dispute(type, selected, overridden, disputed).c_str());
}

Result<void> constrain_virtual_methods(Thread& thread, Class& type) {
  for (u32 slot = 0; slot < type.super->vtable_length; ++slot) {
    const Method& selected = *type.vtable()[slot];
    if (selected.holder == &type) TRY(constrain_override(thread, type, selected, *type.super->vtable()[slot]));
  }
  return {};
}

Result<void> constrain_interface_methods(Thread& thread, const Class& type, const Class& interface) {
  // Linking the superclass has covered all that this class neither declares nor gains from an interface.
  const bool only_own_methods = type.interfaces.empty();
  if (only_own_methods && interface.loader == type.loader) return {};
  for (const Method& declared : interface.methods) {
    if (declared.access.has(AccessFlags::kPrivate | AccessFlags::kStatic)) continue;
    const Method* selected =
        only_own_methods ? type.find_method(declared.name, declared.descriptor) : select_method(type, declared);
    if (selected != nullptr && !selected->access.has(AccessFlags::kPrivate | AccessFlags::kStatic))
      TRY(constrain_override(thread, type, *selected, declared));
  }
  return {};
}

Result<void> prepare(Thread& thread, Class& type) {
  // A boot class has only boot supertypes.
  if (type.loader->is_boot() || type.is_interface()) return {};
  TRY(constrain_virtual_methods(thread, type));
  for (const Class& interface : all_interfaces_of(type)) TRY(constrain_interface_methods(thread, type, interface));
  return {};
}

}  // namespace

Result<void> link_class(Thread& thread, Class& type) {
  ClassState loaded = ClassState::Loaded;
  if (type.state.load(std::memory_order_acquire) != loaded) return {};
  TRY(check_native_stack(thread));
  if (type.super != nullptr) TRY(link_class(thread, *type.super));
  for (Class* interface : type.interfaces) TRY(link_class(thread, *interface));
  TRY(verify_class(thread, type));
  TRY(prepare(thread, type));
  type.state.compare_exchange_strong(loaded, ClassState::Linked);
  return {};
}

}  // namespace dewar
