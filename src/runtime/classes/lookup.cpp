#include "runtime/classes/lookup.h"

#include "object/library.h"
#include "object/supertypes.h"

namespace dewar {
namespace {

bool is_inheritable(const Method* method) {
  return method != nullptr && !method->access.has(AccessFlags::kPrivate | AccessFlags::kStatic);
}

std::vector<Method*> maximally_specific_methods(const Class& type, NameAndType wanted) {
  std::vector<Method*> methods;
  for (const Class& interface : all_interfaces_of(type)) {
    Method* method = interface.find_method(wanted.name, wanted.descriptor);
    if (!is_inheritable(method)) continue;
    if (std::ranges::any_of(methods, [&](const Method* other) { return other->holder->is_subtype_of(interface); }))
      continue;
    std::erase_if(methods, [&](const Method* other) { return interface.is_subtype_of(*other->holder); });
    methods.push_back(method);
  }
  // The order of loading, so that an arbitrary choice is at least a repeatable one.
  std::ranges::sort(methods, {}, [](const Method* method) { return method->holder->id(); });
  return methods;
}

// An interface has only the public instance methods of Object (JVMS 5.4.3.4).
bool is_visible_in(const Class& type, const Method& method) {
  return !type.is_interface() || method.holder == &type || (method.access.is_public() && !method.access.is_static());
}

}  // namespace

Method* lookup_method(const Class& type, const Symbol* name, const Symbol* descriptor) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    Method* method = holder->find_method(name, descriptor);
    if (method != nullptr && is_visible_in(type, *method)) return method;
  }
  const std::vector candidates = maximally_specific_methods(type, {name, descriptor});
  const auto concrete =
      std::ranges::find_if(candidates, [](const Method* method) { return !method->access.is_abstract(); });
  if (concrete != candidates.end()) return *concrete;
  return candidates.empty() ? nullptr : candidates.front();
}

Field* lookup_field(const Class& type, const Symbol* name, const Symbol* descriptor) {
  const auto declares = [&](const Class& holder) { return holder.find_field(name, descriptor) != nullptr; };
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    if (Field* field = holder->find_field(name, descriptor)) return field;
    // Most searches are only passing through, and need not work out the order.
    if (holder->interfaces.empty() || std::ranges::none_of(all_interfaces_of(*holder), declares)) continue;
    for (const Class* interface : superinterfaces_in_order(*holder, Order::SubtypesFirst)) {
      if (Field* field = interface->find_field(name, descriptor)) return field;
    }
  }
  return nullptr;
}

Method* lookup_instance_method(const Class& type, NameAndType wanted) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    Method* method = holder->find_method(wanted.name, wanted.descriptor);
    if (method != nullptr && !method->access.is_static() && is_visible_in(type, *method)) return method;
  }
  return nullptr;
}

std::vector<Method*> default_methods(const Class& type, NameAndType wanted) {
  std::vector methods = maximally_specific_methods(type, wanted);
  std::erase_if(methods, [](const Method* method) { return method->access.is_abstract(); });
  return methods;
}

Method* select_method(const Class& receiver, const Method& declared) {
  for (const Class* holder = &receiver; holder != nullptr; holder = holder->super) {
    if (Method* method = holder->find_method(declared.name, declared.descriptor); is_inheritable(method)) return method;
  }
  const std::vector defaults = default_methods(receiver, {declared.name, declared.descriptor});
  return defaults.size() == 1 ? defaults.front() : nullptr;
}

bool is_signature_polymorphic(const Method& method) {
  return (method.holder == lib::MethodHandle || method.holder == lib::VarHandle) && method.access.is_native() &&
         method.access.has(AccessFlags::kVarargs) && method.descriptor->view().starts_with("([Ljava/lang/Object;)");
}

Method* lookup_polymorphic_method(const Class& type, NameAndType wanted) {
  if (!type.is_subtype_of(*lib::MethodHandle) && !type.is_subtype_of(*lib::VarHandle)) return nullptr;
  const Class* holder = &type;
  // VarHandle's subclasses implement each access mode with an ordinary method of the same name.
  for (; holder != lib::MethodHandle && holder != lib::VarHandle; holder = holder->super) {
    if (holder->find_method(wanted.name, wanted.descriptor) != nullptr) return nullptr;
  }
  for (Method& method : holder->methods) {
    if (method.name == wanted.name && is_signature_polymorphic(method)) return &method;
  }
  return nullptr;
}

}  // namespace dewar
