#include "runtime/classes/inheritance.h"

#include "base/text.h"
#include "classfile/names.h"
#include "object/class_definition.h"
#include "object/constant_pool.h"
#include "object/virtual_table.h"
#include "runtime/classes/access.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/origins.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

std::string in_module(const Class& type) {
  const Symbol* name = module_name_of(type);
  return format("%s is in module '%s' with loader %s", type.external_name().c_str(),
                name != nullptr ? name->c_str() : "unnamed module", describe_loader(*type.loader).c_str());
}

std::string in_package(const Class& type) {
  const std::string name = with_dots(type.package->name->view());
  return format("%s is in package '%s' with classloader %s", type.external_name().c_str(),
                name.empty() ? "unnamed" : name.c_str(), describe_loader(*type.loader).c_str());
}

Result<void> check_sealing(Thread& thread, const Class& type, const Class& super) {
  const std::span<const u8> permitted = super.attribute("PermittedSubclasses");
  if (permitted.data() == nullptr) return {};
  if (&module_of(type) != &module_of(super)) {
    return raise(thread, exception::IncompatibleClassChange,
                 "Failed same module check: subclass %s, and sealed class %s", in_module(type).c_str(),
                 in_module(super).c_str());
  }
  if (!type.access.is_public() && type.package != super.package) {
    return raise(thread, exception::IncompatibleClassChange,
                 "Failed same package check: non-public subclass %s, and sealed class %s", in_package(type).c_str(),
                 in_package(super).c_str());
  }
  if (super.pool->lists_class(permitted, type.name->view())) return {};
  return raise(thread, exception::IncompatibleClassChange,
               "Failed listed permitted subclass check: class %s is not a permitted subclass of %s",
               type.external_name().c_str(), super.external_name().c_str());
}

Result<void> check_supertype_access(Thread& thread, const Class& type, const Class& super) {
  if (can_access_class(type, super)) return {};
  const char* role = super.is_interface() ? "superinterface" : "superclass";
  if (super.access.is_public()) {
    return raise(thread, exception::IllegalAccess, "%s check failed: %s",
                 super.is_interface() ? role : "superclass access",
                 explain_module_barrier(thread, type, super).c_str());
  }
  const bool says_abstract = super.access.is_abstract() && !super.is_interface();
  return raise(thread, exception::IllegalAccess, "class %s cannot access its %s%s %s (%s)",
               type.external_name().c_str(), says_abstract ? "abstract " : "", role, super.external_name().c_str(),
               describe_origins(type, super).c_str());
}

Result<void> check_superclass(Thread& thread, const Class& type, const Class& super) {
  if (super.is_interface()) {
    return raise(thread, exception::IncompatibleClassChange, "class %s has interface %s as super class",
                 type.external_name().c_str(), super.external_name().c_str());
  }
  if (super.access.is_final()) {
    return raise(thread, exception::IncompatibleClassChange, "class %s cannot inherit from final class %s",
                 type.external_name().c_str(), super.external_name().c_str());
  }
  TRY(check_sealing(thread, type, super));
  return check_supertype_access(thread, type, super);
}

Result<void> check_superinterface(Thread& thread, const Class& type, const Class& super) {
  if (!super.is_interface()) {
    return raise(thread, exception::IncompatibleClassChange,
                 "class %s can not implement %s, because it is not an interface (%s)", type.external_name().c_str(),
                 super.external_name().c_str(), describe_origin(super).c_str());
  }
  TRY(check_sealing(thread, type, super));
  return check_supertype_access(thread, type, super);
}

Result<void> check_overrides_no_final(Thread& thread, const Method& method) {
  if (method.access.has(AccessFlags::kPrivate | AccessFlags::kStatic) || method.is_constructor()) return {};
  const Class& type = *method.holder;
  for (const Class* super = type.super; super != nullptr; super = super->super) {
    const Method* inherited = super->find_method(method.name, method.descriptor);
    if (inherited == nullptr || !inherited->access.is_final() || !can_override(type, *inherited)) continue;
    return raise(thread, exception::IncompatibleClassChange, "class %s overrides final method %s",
                 type.external_name().c_str(), inherited->qualified_name().c_str());
  }
  return {};
}

}  // namespace

Result<void> check_inheritance(Thread& thread, const Class& type) {
  if (type.definition->is_trusted && type.loader->is_boot()) return {};
  for (const Class* interface : type.interfaces) TRY(check_superinterface(thread, type, *interface));
  if (type.super != nullptr) TRY(check_superclass(thread, type, *type.super));
  for (const Method& method : type.methods) TRY(check_overrides_no_final(thread, method));
  if (type.instance_size > kNullGuardSize) {
    return raise(thread, exception::Linkage, "instances of class %s would be larger than the limit of %zu bytes",
                 type.external_name().c_str(), kNullGuardSize);
  }
  return {};
}

}  // namespace dewar
