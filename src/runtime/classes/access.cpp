#include "runtime/classes/access.h"

#include "base/text.h"
#include "classfile/names.h"
#include "object/class_definition.h"
#include "object/constant_pool.h"
#include "runtime/allocation.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/modules.h"
#include "runtime/classes/origins.h"
#include "runtime/classes/resolution.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

std::string describe_module(Thread& thread, const Module& module) {
  if (module.is_named()) return format("module %s", module.name->c_str());
  return format("unnamed module @0x%08x", identity_hash(thread, module.java_object()));
}

bool allows_protected_access(const Class& user, const Class& named, const Member& member) {
  if (!user.is_subtype_of(*member.holder)) return false;
  return member.access.is_static() || user.is_subtype_of(named) || named.is_subtype_of(user);
}

Result<bool> can_access_member(Thread& thread, Class& user, const Class& named, const Member& member) {
  if (member.access.is_public() || member.holder == &user) return true;
  if (member.access.is_private()) return are_nest_mates(thread, user, *member.holder);
  return member.holder->package == user.package ||
         (member.access.is_protected() && allows_protected_access(user, named, member));
}

const char* describe_visibility(const Member& member) {
  if (member.access.is_protected()) return "protected ";
  return member.access.is_private() ? "private " : "";
}

// Null if `host` admits `member`.
const char* objection_to_nest(const Class& host, const Class& member) {
  if (host.package != member.package) return "types are in different packages";
  if (host.is_array()) return "host is not an instance class";
  if (host.pool->lists_class(host.attribute("NestMembers"), member.name->view())) return nullptr;
  return "current type is not listed as a nest member";
}

Class* refuse_nest_claim(Class& type, const std::string& reason) {
  type.definition->nest_objection = type.definition->arena->copy_text(reason);
  return &type;
}

Result<Class*> determine_nest_host(Thread& thread, Class& type) {
  const std::span<const u8> claim = type.attribute("NestHost");
  if (claim.empty()) return &type;
  const u16 index = u16_at(claim.data());
  const Result<Class*> resolved = resolve_class(thread, *type.pool, index);
  if (!resolved.ok()) {
    const std::string error = describe_throwable(thread.pending_exception);
    TRY(ignore_unless_fatal(thread));
    return refuse_nest_claim(type,
                             format("Nest host resolution of %s with host %s failed: %s", type.external_name().c_str(),
                                    type.pool->text_symbol_at(index)->c_str(), error.c_str()));
  }
  Class& host = *resolved.value();
  const char* objection = objection_to_nest(host, type);
  if (objection == nullptr) return &host;
  return refuse_nest_claim(
      type, format("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
                   type.external_name().c_str(), describe_loader(*type.loader).c_str(), host.external_name().c_str(),
                   describe_loader(*host.loader).c_str(), objection));
}

// The end of the message for a member that `user` may not access.
std::string describe_parties(const Class& user, const Member& member) {
  std::string objections;
  for (const Class* party : {&user, static_cast<const Class*>(member.holder)}) {
    const char* objection = member.access.is_private() ? party->definition->nest_objection.load() : nullptr;
    if (objection != nullptr) objections.append(objections.empty() ? "" : ", ").append(objection);
  }
  return "(" + describe_origins(user, *member.holder) + ")" + (objections.empty() ? "" : ", (" + objections + ")");
}

}  // namespace

// An array class has its element's package and visibility.
bool can_access_class(const Class& user, const Class& target) {
  if (target.package == user.package || target.package == nullptr) return true;
  const Module& module = module_of(user);
  return target.access.is_public() && can_read(module, target.package->module) && is_exported(*target.package, module);
}

Result<void> check_class_access(Thread& thread, const Class& user, const Class& target) {
  if (can_access_class(user, target)) return {};
  const Class& element = target.element_type();
  if (element.access.is_public())
    return raise(thread, exception::IllegalAccess, "%s", explain_module_barrier(thread, user, element).c_str());
  return raise(thread, exception::IllegalAccess, "failed to access class %s from class %s (%s)",
               element.external_name().c_str(), user.external_name().c_str(), describe_origins(element, user).c_str());
}

std::string explain_module_barrier(Thread& thread, const Class& user, const Class& target) {
  const std::string from = describe_module(thread, module_of(user));
  const std::string to = describe_module(thread, module_of(target));
  const std::string reason = can_read(module_of(user), module_of(target))
                                 ? to + " does not export " + with_dots(target.package->name->view()) + " to " + from
                                 : from + " does not read " + to;
  return format("class %s (in %s) cannot access class %s (in %s) because %s", user.external_name().c_str(),
                from.c_str(), target.external_name().c_str(), to.c_str(), reason.c_str());
}

Result<void> check_field_access(Thread& thread, Class& user, const Class& named, const Field& field) {
  if (TRY(can_access_member(thread, user, named, field))) return {};
  return raise(thread, exception::IllegalAccess, "class %s tried to access %sfield %s.%s %s",
               user.external_name().c_str(), describe_visibility(field), field.holder->external_name().c_str(),
               field.name->c_str(), describe_parties(user, field).c_str());
}

Result<void> check_method_access(Thread& thread, Class& user, const Class& named, const Method& method) {
  if (named.is_array() && method.name->view() == "clone") return {};  // It is public in arrays (JLS 10.7).
  if (TRY(can_access_member(thread, user, named, method))) return {};
  return raise(thread, exception::IllegalAccess, "class %s tried to access %s%smethod '%s' %s",
               user.external_name().c_str(), method.access.is_abstract() ? "abstract " : "",
               describe_visibility(method), method.external_name().c_str(), describe_parties(user, method).c_str());
}

Result<Class*> nest_host_of(Thread& thread, Class& type) {
  if (type.definition == nullptr) return &type;
  Class* known = type.definition->nest_host.load(std::memory_order_acquire);
  if (known != nullptr) return known;
  Class* host = TRY(determine_nest_host(thread, type));
  return type.definition->nest_host.compare_exchange_strong(known, host) ? host : known;
}

Result<bool> are_nest_mates(Thread& thread, Class& first, Class& second) {
  const Class* host = TRY(nest_host_of(thread, first));
  return host == TRY(nest_host_of(thread, second));
}

Result<void> ignore_unless_fatal(Thread& thread) {
  for (const Class* type = &thread.pending_exception->type(); type != nullptr; type = type->super) {
    if (type->name->view() == "java/lang/VirtualMachineError") return Thrown{};
  }
  take_exception(thread);
  return {};
}

}  // namespace dewar
