// The outline of a class file (JVMS 4.1): where its parts are. The bytes stay as they came and are read in place, so
// a class costs little more than the pass that finds its constants and members.
//
// Parsing makes the outline safe to walk. What it holds is only safe to follow after check_format, or if the JDK itself
// made the file.
#pragma once

#include <expected>
#include <string>
#include <vector>

#include "classfile/access_flags.h"
#include "classfile/attributes.h"

namespace dewar {

// Major versions.
constexpr u16 kJava1 = 45, kJava1_4 = 48, kJava5 = 49, kJava6 = 50, kJava7 = 51, kJava8 = 52, kJava9 = 53, kJava11 = 55;
constexpr u16 kJava12 = 56, kJava16 = 60, kJava17 = 61, kNewestVersion = 69;

struct FormatError {
  enum class Kind : u8 { Malformed, UnsupportedVersion, ModuleDescriptor };

  Kind kind;
  std::string message;
};

// A field_info or method_info.
struct MemberInfo {
  u16 access;
  u16 name;
  u16 descriptor;
  const u8* attributes;
};

struct ClassFile {
  ConstantTable constants() const { return {bytes.data(), constant_offsets}; }
  // Without the flags that the specification says to ignore.
  AccessFlags class_access() const;
  AccessFlags method_access(const MemberInfo& method) const;
  static AccessFlags field_access(const MemberInfo& field);

  std::span<const u8> bytes;
  u16 minor_version;
  u16 major_version;
  std::vector<u32> constant_offsets;
  u16 access;
  u16 this_class;
  u16 super_class;
  IndexTable interfaces;
  std::vector<MemberInfo> fields;
  std::vector<MemberInfo> methods;
  const u8* attributes;
};

AccessFlags nested_class_access(const InnerClassRow& row, u16 major_version);

// `name` is what messages call the class.
std::expected<ClassFile, FormatError> parse_class_file(std::span<const u8> bytes, const char* name);

// JVMS 4.8, and the constraints on the attributes that the VM reads. Bytecode is not looked at.
std::expected<void, FormatError> check_format(const ClassFile& file, const char* name);

}  // namespace dewar
