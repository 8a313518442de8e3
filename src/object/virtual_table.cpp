#include "object/virtual_table.h"

#include <algorithm>

#include "classfile/class_file.h"
#include "object/class_definition.h"

namespace dewar {
namespace {

bool is_inherited_everywhere(const Method& method) {
  return method.access.has(AccessFlags::kPublic | AccessFlags::kProtected);
}

// Since Java 7 overriding is transitive, so any method that has ever held the slot will do.
bool overrides_slot(const Class& type, u32 slot) {
  if (type.definition->major_version < kJava7) return can_override(type, *type.super->vtable()[slot]);
  for (Class* super = type.super; super != nullptr && slot < super->vtable_length; super = super->super) {
    if (can_override(type, *super->vtable()[slot])) return true;
  }
  return false;
}

// Whether calls of `method` may use a slot that it has taken over: only if the same methods override both.
bool can_share_slot(const Method& method, const Method& overridden, u32 slot) {
  return is_inherited_everywhere(method) ||
         (!is_inherited_everywhere(overridden) && overridden.vtable_index == static_cast<i32>(slot));
}

void override_inherited_slots(Class& type) {
  for (u32 slot = 0; slot < type.vtable_length; ++slot) {
    const Method& inherited = *type.vtable()[slot];
    Method* method = type.find_method(inherited.name, inherited.descriptor);
    if (method == nullptr || method->access.has(AccessFlags::kPrivate | AccessFlags::kStatic)) continue;
    if (!overrides_slot(type, slot)) continue;
    type.vtable()[slot] = method;
    if (can_share_slot(*method, inherited, slot)) method->vtable_index = static_cast<i32>(slot);
  }
}

}  // namespace

bool can_override(const Class& subclass, const Method& method) {
  if (method.access.has(AccessFlags::kPrivate | AccessFlags::kStatic)) return false;
  return is_inherited_everywhere(method) || method.holder->package == subclass.package;
}

bool needs_vtable_slot(AccessFlags holder, AccessFlags method, std::string_view method_name) {
  return !holder.has(AccessFlags::kInterface | AccessFlags::kFinal) &&
         !method.has(AccessFlags::kPrivate | AccessFlags::kStatic | AccessFlags::kFinal) &&
         !method_name.starts_with('<');
}

void build_vtable(Class& type) {
  if (type.super != nullptr) {
    type.vtable_length = type.super->vtable_length;
    std::copy_n(type.super->vtable(), type.vtable_length, type.vtable());
  }
  if (type.is_interface() || type.methods.empty()) return;
  override_inherited_slots(type);
  for (Method& method : type.methods) {
    if (method.vtable_index != Method::kNoVtableIndex) continue;
    if (!needs_vtable_slot(type.access, method.access, method.name->view())) continue;
    method.vtable_index = static_cast<i32>(type.vtable_length);
    type.vtable()[type.vtable_length++] = &method;
  }
}

}  // namespace dewar
