#include "runtime/classes/member_resolution.h"

#include <algorithm>

#include "classfile/names.h"
#include "runtime/classes/access.h"
#include "runtime/classes/class_table.h"
#include "runtime/classes/lookup.h"
#include "runtime/classes/origins.h"
#include "runtime/classes/outcome.h"
#include "runtime/classes/selection.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

std::string describe_method(const MemberReference& reference) {
  return source_method_name(reference.named.external_name(), reference.member.name->view(),
                            reference.member.descriptor->view());
}

// The name of a class on which the user's and the member's loaders disagree, or null.
const Symbol* constrain(const MemberReference& reference, const Member& member) {
  if (!reference.constrains_loaders) return nullptr;
  return constrain_loaders(member.descriptor->view(), *reference.user->loader, *member.holder->loader);
}

Thrown raise_field_dispute(Thread& thread, const Class& user, const Field& field, const Symbol* disputed) {
  const Class& holder = *field.holder;
  const std::string type = with_dots(disputed->view());
  return raise(
      thread, exception::Linkage,
      "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the current "
      "class, %s, and the class loader %s for the field's defining %s, %s, have different Class objects for type "
      "%s (%s; %s)",
      field.name->c_str(), type.c_str(), describe_loader(*user.loader).c_str(), user.external_name().c_str(),
      describe_loader(*holder.loader).c_str(), describe_kind(holder), holder.external_name().c_str(), type.c_str(),
      describe_origin_with_parent(user).c_str(), describe_origin_with_parent(holder).c_str());
}

Thrown raise_method_dispute(Thread& thread, const MemberReference& reference, const Class& holder,
                            const Symbol* disputed) {
  const Class& user = *reference.user;
  return raise(
      thread, exception::Linkage,
      "loader constraint violation: when resolving %smethod '%s' the class loader %s of the current class, %s, and "
      "the class loader %s for the method's defining class, %s, have different Class objects for the type %s used "
      "in the signature (%s; %s)",
      reference.named.is_interface() ? "interface " : "", describe_method(reference).c_str(),
      describe_loader(*user.loader).c_str(), user.name->c_str(), describe_loader(*holder.loader).c_str(),
      holder.name->c_str(), disputed->c_str(), describe_origin_with_parent(user).c_str(),
      describe_origin_with_parent(holder).c_str());
}

Result<void> check_special_reference(Thread& thread, const MemberReference& reference, const Method& resolved) {
  const Class& named = reference.named;
  if (resolved.is_constructor() && resolved.holder != &named) {
    const std::string signature = source_method_name("", resolved.name->view(), resolved.descriptor->view());
    return raise(thread, exception::NoSuchMethod, "%s: method '%s' not found", named.external_name().c_str(),
                 signature.c_str());
  }
  const Class* user = reference.user;
  if (user == nullptr || !named.is_interface() || user == &named || std::ranges::count(user->interfaces, &named) != 0)
    return {};
  return raise(thread, exception::IncompatibleClassChange,
               "Interface method reference: '%s', is not in a direct superinterface of %s",
               describe_method(reference).c_str(), user->external_name().c_str());
}

// The method that invokespecial runs, which may be nearer than the one resolved.
Result<Method*> select_special(Thread& thread, const MemberReference& reference, Method& resolved) {
  if (resolved.is_constructor()) return &resolved;
  const Class* user = reference.user;
  const Class& named = reference.named;
  const bool names_superclass =
      user != nullptr && user != &named && !named.is_interface() && user->is_subtype_of(named);
  const Class& start = names_superclass ? *user->super : named;
  Method* selected = lookup_instance_method(start, reference.member);
  if (selected == nullptr) {
    const std::vector defaults = default_methods(start, reference.member);
    if (defaults.size() > 1) return raise_conflicting_defaults(thread, defaults);
    if (!defaults.empty()) selected = defaults.front();
  }
  if (selected == nullptr || selected->access.is_abstract())
    return raise(thread, exception::AbstractMethod, "'%s'", describe_method(reference).c_str());
  if (selected != &resolved && user != nullptr) {
    if (const Symbol* disputed = constrain(reference, *selected))
      return raise_method_dispute(thread, reference, *selected->holder, disputed);
  }
  return selected;
}

Result<LinkedCall> bind_special_call(Thread& thread, const MemberReference& reference, Method& resolved) {
  TRY(check_special_reference(thread, reference, resolved));
  Class* user = reference.user;
  // The verifier cannot vouch for a receiver of interface type.
  const bool checks_receiver = user != nullptr && user->is_interface() && !resolved.is_constructor();
  return LinkedCall{TRY(select_special(thread, reference, resolved)), checks_receiver ? user : nullptr, nullptr,
                    Dispatch::Direct};
}

LinkedCall bind_virtual_call(Class& named, Method& resolved) {
  LinkedCall call{&resolved, named.is_interface() ? &named : nullptr, nullptr, dispatch_of(resolved)};
  const bool is_exact = named.access.is_final() || resolved.access.is_final();
  if (!is_exact || call.dispatch == Dispatch::Direct) return call;
  Method* target = call.dispatch == Dispatch::Interface ? select_interface_method(named, resolved)
                   : named.is_interface()               ? &resolved
                                                        : named.vtable()[resolved.vtable_index];
  // A call that must fail does so through the usual dispatch, after its null check.
  if (target != nullptr && !target->access.is_abstract()) {
    call.method = target;
    call.dispatch = Dispatch::Direct;
  }
  return call;
}

}  // namespace

Result<Field*> resolve_field(Thread& thread, const MemberReference& reference) {
  const auto [name, descriptor] = reference.member;
  Field* field = lookup_field(reference.named, name, descriptor);
  if (field == nullptr) {
    return raise(thread, exception::NoSuchField, "Class %s does not have member field '%s %s'",
                 reference.named.external_name().c_str(), source_type_name(descriptor->view()).c_str(), name->c_str());
  }
  if (reference.user == nullptr) return field;
  if (reference.checks_access) TRY(check_field_access(thread, *reference.user, reference.named, *field));
  if (const Symbol* disputed = constrain(reference, *field))
    return raise_field_dispute(thread, *reference.user, *field, disputed);
  return field;
}

Result<Method*> resolve_method(Thread& thread, const MemberReference& reference) {
  Method* method = lookup_method(reference.named, reference.member.name, reference.member.descriptor);
  if (method == nullptr) return raise(thread, exception::NoSuchMethod, "'%s'", describe_method(reference).c_str());
  if (reference.user == nullptr) return method;
  if (reference.checks_access) TRY(check_method_access(thread, *reference.user, reference.named, *method));
  if (const Symbol* disputed = constrain(reference, *method))
    return raise_method_dispute(thread, reference, *method->holder, disputed);
  return method;
}

Result<Field*> resolve_field(Thread& thread, ConstantPool& pool, u16 index) {
  return resolve_once<Field>(thread, pool.resolution_at(index), pool.holder(), [&]() -> Result<Field*> {
    Class& named = *TRY(resolve_class(thread, pool, pool.class_index_at(index)));
    return resolve_field(thread, {&pool.holder(), named, pool.member_at(index)});
  });
}

Result<Method*> resolve_method(Thread& thread, ConstantPool& pool, u16 index) {
  return resolve_once<Method>(thread, pool.resolution_at(index), pool.holder(), [&]() -> Result<Method*> {
    Class& named = *TRY(resolve_class(thread, pool, pool.class_index_at(index)));
    return resolve_method(thread, {&pool.holder(), named, pool.member_at(index)});
  });
}

Result<void> check_named_kind(Thread& thread, const Class& named, bool expects_interface) {
  if (named.is_interface() == expects_interface) return {};
  return raise(thread, exception::IncompatibleClassChange, "Found %s %s, but %s was expected",
               expects_interface ? "class" : "interface", named.external_name().c_str(),
               expects_interface ? "interface" : "class");
}

Result<void> check_staticness(Thread& thread, const MemberReference& reference, const Method& method, Bytecode invoke) {
  if (method.access.is_static() == (invoke == Bytecode::invokestatic)) return {};
  const char* complaint = invoke == Bytecode::invokestatic    ? "Expected static method"
                          : invoke == Bytecode::invokevirtual ? "Expecting non-static method"
                                                              : "Expected instance not static method";
  const std::string name = invoke == Bytecode::invokevirtual ? describe_method(reference) : method.external_name();
  return raise(thread, exception::IncompatibleClassChange, "%s '%s'", complaint, name.c_str());
}

Result<LinkedCall> bind_call(Thread& thread, const MemberReference& reference, Method& resolved, Bytecode invoke) {
  TRY(check_staticness(thread, reference, resolved, invoke));
  if (invoke == Bytecode::invokestatic) return LinkedCall{&resolved, nullptr, nullptr, Dispatch::Direct};
  if (invoke == Bytecode::invokespecial) return bind_special_call(thread, reference, resolved);
  return bind_virtual_call(reference.named, resolved);
}

}  // namespace dewar
