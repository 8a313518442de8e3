// Field and method descriptors (JVMS 4.3). Everything here expects a descriptor that the parser has accepted.
#pragma once

#include <string_view>

#include "base/types.h"

namespace dewar {

// A type as the machine sees it. Each value is its descriptor's first letter.
enum class BasicType : char {
  Boolean = 'Z',
  Byte = 'B',
  Char = 'C',
  Short = 'S',
  Int = 'I',
  Long = 'J',
  Float = 'F',
  Double = 'D',
  Reference = 'L',
  Void = 'V',
};

constexpr BasicType basic_type_of(std::string_view field_descriptor) {
  return field_descriptor[0] == '[' ? BasicType::Reference : static_cast<BasicType>(field_descriptor[0]);
}

// How many local variables or operand stack entries a value takes.
constexpr u32 slot_count(BasicType type) {
  if (type == BasicType::Void) return 0;
  return type == BasicType::Long || type == BasicType::Double ? 2 : 1;
}

constexpr std::string_view return_descriptor(std::string_view method_descriptor);

// The field descriptors of a method's parameters: `for (std::string_view parameter : Parameters(descriptor))`.
class Parameters {
 public:
  constexpr explicit Parameters(std::string_view method_descriptor) : rest_(method_descriptor.substr(1)) {}

  constexpr std::string_view operator*() const {
    const size_t element = rest_.find_first_not_of('[');
    return rest_.substr(0, (rest_[element] == 'L' ? rest_.find(';', element) : element) + 1);
  }
  constexpr void operator++() { rest_.remove_prefix((**this).size()); }
  constexpr bool operator==(std::nullptr_t) const { return rest_[0] == ')'; }
  constexpr Parameters begin() const { return *this; }
  constexpr std::nullptr_t end() const { return nullptr; }

 private:
  friend constexpr std::string_view return_descriptor(std::string_view method_descriptor);
  std::string_view rest_;
};

// A class name may contain ')', so this walks the parameters rather than searching.
constexpr std::string_view return_descriptor(std::string_view method_descriptor) {
  Parameters parameters(method_descriptor);
  while (parameters != nullptr) ++parameters;
  return parameters.rest_.substr(1);
}

// Without the receiver.
constexpr u32 parameter_slots(std::string_view method_descriptor) {
  u32 slots = 0;
  for (const std::string_view parameter : Parameters(method_descriptor)) slots += slot_count(basic_type_of(parameter));
  return slots;
}

}  // namespace dewar
