#include "runtime/classes/library_classes.h"

#include "base/text.h"
#include "object/library.h"
#include "runtime/classes/array_classes.h"
#include "runtime/classes/boot_path.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/mirrors.h"

namespace dewar {
namespace {

namespace names {
#define CLASS(id, name) constexpr std::string_view id = name;
#define FIELD(holder, name, type, descriptor)
#define STATIC FIELD
#define INJECTED(holder, name, type)
#define METHOD(holder, id, name, descriptor)
#include "object/library.def"
#undef CLASS
#undef INJECTED
}  // namespace names

struct Injection {
  std::string_view holder;
  InjectedField field;
};

constexpr Injection kInjections[] = {
#define CLASS(id, name)
#define INJECTED(holder, name, type) {names::holder, {#name, sizeof(library_types::holder##_##name)}},
#include "object/library.def"
#undef CLASS
#undef FIELD
#undef STATIC
#undef INJECTED
#undef METHOD
};

struct Entry {
  std::string_view holder;
  const char* name;        // Null for the class itself.
  const char* descriptor;  // Null for an injected field.
  Class** type;
  u32* offset;
  Method** method;
  bool is_static;
};

constexpr Entry kEntries[] = {
#define CLASS(id, text) {.holder = text, .type = &lib::id},
#define FIELD(of, id, type, text) \
  {.holder = names::of, .name = #id, .descriptor = text, .offset = &lib::of##_##id.offset},
#define STATIC(of, id, type, text) \
  {.holder = names::of, .name = #id, .descriptor = text, .offset = &lib::of##_##id.offset, .is_static = true},
#define INJECTED(of, id, type) {.holder = names::of, .name = #id, .offset = &lib::of##_##id.offset},
#define METHOD(of, id, spelling, text) \
  {.holder = names::of, .name = spelling, .descriptor = text, .method = &lib::of##_##id},
#include "object/library.def"
#undef CLASS
#undef FIELD
#undef STATIC
#undef INJECTED
#undef METHOD
};

bool bind(const Entry& entry, Class& holder) {
  if (entry.type != nullptr) {
    *entry.type = &holder;
    return true;
  }
  const Symbol* name = Symbol::intern(entry.name);
  const Symbol* descriptor = Symbol::intern(entry.descriptor != nullptr ? entry.descriptor : "");
  if (entry.method != nullptr) return (*entry.method = holder.find_method(name, descriptor)) != nullptr;
  const Field* field = holder.find_field(name, descriptor);
  if (field == nullptr || field->access.is_static() != entry.is_static) return false;
  *entry.offset = field->offset;
  return true;
}

// Loads and binds the entries of one class, or of all if `only` is empty. On failure, returns why.
std::string bind_entries(Thread& thread, std::string_view only = {}) {
  for (const Entry& entry : kEntries) {
    if (!only.empty() && entry.holder != only) continue;
    const Result<Class*> holder = find_class(thread, boot_loader(), entry.holder);
    if (holder.ok() && holder.value() != nullptr && bind(entry, *holder.value())) continue;
    return format("The class library is not that of a JDK 25: it lacks %s %s %s", std::string(entry.holder).c_str(),
                  entry.name != nullptr ? entry.name : "", entry.descriptor != nullptr ? entry.descriptor : "");
  }
  return {};
}

Result<void> create_first_mirrors(Thread& thread) {
  for (Class* type : boot_loader().defined_classes()) TRY(create_mirror(thread, *type));
  return create_primitive_classes(thread);
}

}  // namespace

std::vector<InjectedField> injected_fields_of(std::string_view class_name) {
  std::vector<InjectedField> fields;
  for (const auto& [holder, field] : kInjections) {
    if (holder == class_name) fields.push_back(field);
  }
  return fields;
}

std::string bootstrap_classes(Thread& thread, const std::string& java_home, const std::string& append_path) {
  if (std::string error = open_boot_path(java_home, append_path); !error.empty()) return error;
  // No mirror can be made until Class is laid out, nor an array class without the other three.
  for (const std::string_view name : {names::Object, names::Cloneable, names::Serializable, names::Class}) {
    if (std::string error = bind_entries(thread, name); !error.empty()) return error;
  }
  if (!create_first_mirrors(thread).ok()) return "Too small maximum heap";
  return bind_entries(thread);
}

}  // namespace dewar
