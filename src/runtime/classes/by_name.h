// The class library's rarely used classes, which are not worth loading at start-up as those of library.def are.
// A missing member is fatal, as it is there.
#pragma once

#include <initializer_list>

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

// Loaded by the boot loader, and initialised.
Result<Class*> library_class(Thread& thread, std::string_view name);

// Declared by `holder` itself.
Field& library_field(const Class& holder, std::string_view name, std::string_view descriptor);
Method& library_method(const Class& holder, std::string_view name, std::string_view descriptor);

// An argument that survives the allocation of the object that it is for.
struct ConstructorArgument {
  ConstructorArgument(i32 value) : primitive(value) {}
  ConstructorArgument(i64 value) : primitive(value) {}
  template <typename T>
  ConstructorArgument(Handle<T> value) : reference(value.slot()) {}
  template <typename T>
  ConstructorArgument(const Root<T>& value) : ConstructorArgument(Handle<T>(value)) {}

  Slot primitive;
  const Ref<>* reference = nullptr;
};

// As `new` does: this initialises the class, and runs the constructor.
Result<Ref<>> construct(Thread& thread, Method& constructor, std::initializer_list<ConstructorArgument> arguments);

}  // namespace dewar
