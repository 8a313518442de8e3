// Typed access to the classes, fields and methods in library.def, which start-up fills in:
//
//   lib::String                        a Class*
//   lib::String_value.get(string)      and .set(string, bytes); a STATIC's object is its class's mirror
//   lib::Thread_run                    a Method*
#pragma once

#include "object/class.h"

namespace dewar {

class Module;

template <typename T>
struct LibraryField {
  T get(Ref<> object, std::memory_order order = std::memory_order_relaxed) const {
    return object->get<T>(offset, order);
  }
  void set(Ref<> object, T value, std::memory_order order = std::memory_order_relaxed) const {
    object->set<T>(offset, value, order);
  }

  u32 offset = 0;
};

// The C++ types in the table are named from here, where `Thread` is still the VM's own.
namespace library_types {
#define CLASS(id, name)
#define FIELD(holder, name, type, descriptor) using holder##_##name = type;
#define STATIC FIELD
#define INJECTED(holder, name, type) FIELD(holder, name, type, "")
#define METHOD(holder, id, name, descriptor)
#include "object/library.def"
#undef CLASS
#undef FIELD
#undef METHOD
}  // namespace library_types

namespace lib {
#define CLASS(id, name) inline dewar::Class* id = nullptr;
#define FIELD(holder, name, type, descriptor) inline LibraryField<library_types::holder##_##name> holder##_##name;
#define METHOD(holder, id, name, descriptor) inline Method* holder##_##id = nullptr;
#include "object/library.def"
#undef CLASS
#undef FIELD
#undef STATIC
#undef INJECTED
#undef METHOD
}  // namespace lib

inline Class& class_of_mirror(Ref<> mirror) { return class_with_id(lib::Class_class_id.get(mirror)); }

// The method of a resolved MemberName that names one.
inline Method& method_of_member_name(Ref<> member_name) {
  return *static_cast<Method*>(lib::MemberName_target.get(member_name));
}

}  // namespace dewar
