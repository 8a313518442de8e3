// The types that one class file can name, and which are assignable to which (JVMS 4.10.1.2).
#pragma once

#include <array>

#include "verifier/type.h"
#include "verifier/verifier.h"

namespace dewar::verifier {

constexpr std::string_view kLibraryNames =
    "java/lang/Object java/lang/String java/lang/Class java/lang/Throwable java/lang/invoke/MethodType "
    "java/lang/invoke/MethodHandle";

consteval Type library_type(std::string_view name) {
  return {Kind::Library, static_cast<u32>(kLibraryNames.find(name)), static_cast<u16>(name.size())};
}

constexpr Type kObject = library_type("java/lang/Object");
constexpr Type kThrowable = library_type("java/lang/Throwable");

class TypeSystem : Pinned {
 public:
  TypeSystem(const ClassFile& file, bool is_hidden, Hierarchy& hierarchy);

  // The class being verified.
  Type self() const { return self_; }
  // Of a Class entry.
  Type class_at(u16 index) const;
  // Of the field descriptor or "V" at `cursor`, which is in the class file and moves past it.
  Type read_descriptor(const char*& cursor) const;
  Type of_descriptor(std::string_view descriptor) const {
    const char* cursor = descriptor.data();
    return read_descriptor(cursor);
  }

  // Of a class, or of an array's element.
  std::string_view name_of(Type type) const {
    return {(type.kind() == Kind::Named ? text_ : kLibraryNames.data()) + type.position(), type.name_length()};
  }
  std::string describe(Type type) const;

  bool are_same(Type first, Type second) const {
    return first == second || (first.has_name() && second.has_name() && first.dimensions() == second.dimensions() &&
                               name_of(first) == name_of(second));
  }
  Result<bool> is_assignable(Type from, Type to) {
    if (from == to || to == Kind::Top) return true;
    return is_reference_assignable(from, to);
  }
  // Whether the class being verified may use a protected member of `receiver` that it inherits from another package.
  Result<bool> is_own_kind(Type receiver);

 private:
  struct Assignment {
    Type from, to;
  };
  static constexpr u32 kRememberedBits = 6;

  Type named(std::string_view name, u8 dimensions = 0) const {
    return {Kind::Named, static_cast<u32>(name.data() - text_), static_cast<u16>(name.size()), dimensions};
  }
  Result<bool> is_reference_assignable(Type from, Type to);
  Result<bool> ask_hierarchy(Type from, Type to);

  const char* const text_;
  const char* const text_end_;
  const ConstantTable constants_;
  const u16 this_class_;
  const Type self_;
  Hierarchy& hierarchy_;
  // Recent answers of yes, by hash. A class asks few questions many times, and a no ends its verification.
  std::array<Assignment, 1 << kRememberedBits> remembered_;
};

}  // namespace dewar::verifier
