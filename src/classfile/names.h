// The grammar of names and descriptors (JVMS 4.2, 4.3), and the forms in which people read them.
#pragma once

#include <string>
#include <string_view>

#include "classfile/descriptor.h"

namespace dewar {

constexpr u32 kMaxArrayDimensions = 255;
constexpr size_t kMaxNameLength = 0xffff;

// JVMS 4.4.7. Compilers before Java 1.4 sometimes used more bytes for a character than it needs.
bool is_modified_utf8(std::string_view text, bool allow_overlong);

bool is_field_name(std::string_view name);
bool is_method_name(std::string_view name);
// In internal form, or an array's descriptor.
bool is_class_name(std::string_view name);
bool is_field_descriptor(std::string_view descriptor);
bool is_method_descriptor(std::string_view descriptor);

struct Signature {
  u32 parameter_slots;
  BasicType return_type;
};
// In one pass, for it is asked of every method loaded. `descriptor` is well formed.
Signature signature_of(std::string_view descriptor);

// "java/lang" of "java/lang/String", and empty for the unnamed package.
std::string_view package_part(std::string_view class_name);
// "java/lang/String" of "[[Ljava/lang/String;", and empty if the element type is primitive.
std::string_view element_class_name(std::string_view field_descriptor);

std::string with_dots(std::string_view internal_name);
std::string with_slashes(std::string_view binary_name);
// "java.lang.String[]" for "[Ljava/lang/String;", "void" for "V".
std::string source_type_name(std::string_view descriptor);
// "char java.lang.String.charAt(int)". `holder` may be empty.
std::string source_method_name(std::string_view holder, std::string_view name, std::string_view descriptor);

}  // namespace dewar
