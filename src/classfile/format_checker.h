// The state behind check_format. Its work is split by the part of the class file: format_of_constants.cpp,
// format_of_members.cpp and format_of_attributes.cpp. Messages are those that users of HotSpot know.
#pragma once

#include "base/result.h"
#include "classfile/class_file.h"

namespace dewar {

// A failed Result here means that `error_` is set.
class FormatChecker {
 public:
  FormatChecker(const ClassFile& file, const char* name)
      : file_(file), constants_(file.constants()), name_(name), proven_(constants_.size()) {}

  std::expected<void, FormatError> run();

 private:
  // What a Utf8 entry has been shown to be. Many entries share one, and it is scanned once.
  enum Form : u8 { kFieldName = 1, kMethodName = 2, kClassName = 4, kFieldDescriptor = 8, kMethodDescriptor = 16 };

  // The attributes met so far in one list, of those that may appear only once.
  using Seen = std::vector<std::string_view>;

  // The first adds " in class file NAME".
  [[gnu::cold, gnu::format(printf, 2, 3)]] Thrown reject(const char* pattern, ...);
  [[gnu::cold, gnu::format(printf, 2, 3)]] Thrown reject_verbatim(const char* pattern, ...);
  [[gnu::cold]] Thrown reject_signature(const char* kind, u16 name, u16 descriptor);
  [[gnu::cold]] Thrown reject_index(std::string_view attribute_name, u16 index);
  std::string text(u16 utf8_index) const { return std::string(constants_.utf8_at(utf8_index)); }
  bool is_at_least(u16 major_version) const { return file_.major_version >= major_version; }

  Result<void> check_class();
  Result<void> check_not_module(u16 access);
  Result<void> check_class_access(AccessFlags access);
  Result<void> check_supertypes();

  Result<void> check_constants();
  Result<void> check_links(u16 index);
  Result<void> check_method_handle_link(u16 index);
  Result<void> check_meaning(u16 index);
  Result<void> check_member_reference(u16 index);
  Result<void> check_method_handle_target(u16 index);
  Result<void> check_index(u16 index, Tag tag);
  bool has_form(u16 utf8_index, Form form);
  Result<void> check_field_signature(u16 name, u16 descriptor);
  Result<void> check_method_forms(u16 name, u16 descriptor);
  Result<void> check_method_signature(u16 name, u16 descriptor);

  Result<void> check_field(const MemberInfo& field);
  Result<void> check_method(const MemberInfo& method);
  bool is_legal_method_access(AccessFlags access, bool is_constructor) const;
  Result<void> check_distinct(std::span<const MemberInfo> members, const char* kind);

  // The attribute's name, or empty if this version of the format does not define it.
  Result<std::string_view> name_of(const Attribute& attribute);
  Result<void> check_unique(std::string_view name, Seen& seen);
  Result<void> check_common_attribute(std::string_view name, std::span<const u8> contents, Seen& seen);
  Result<void> check_single_index(std::string_view name, std::span<const u8> contents, Tag tag);
  Result<void> check_class_list(std::string_view name, std::span<const u8> contents);
  Result<void> check_field_attributes(const MemberInfo& field);
  Result<void> check_constant_value(const MemberInfo& field, std::span<const u8> contents);
  Result<void> check_method_attributes(const MemberInfo& method, u32 argument_slots);
  Result<void> check_code(std::span<const u8> contents, u32 argument_slots);
  Result<void> check_line_numbers(std::span<const u8> contents, const CodeAttribute& code);
  Result<void> check_local_variables(std::string_view name, std::span<const u8> contents, const CodeAttribute& code);
  Result<void> check_variables_distinct();
  Result<void> check_class_attributes();
  Result<void> check_inner_classes(std::span<const u8> contents);
  Result<void> check_enclosing_method(std::span<const u8> contents);
  Result<void> check_bootstrap_methods(std::span<const u8> contents);
  Result<void> check_record(std::span<const u8> contents);

  const ClassFile& file_;
  const ConstantTable constants_;
  std::string name_;
  std::vector<u8> proven_;
  Seen seen_;                       // Reused for each member, to spare allocation.
  u32 bootstrap_methods_used_ = 0;  // One more than the highest index.
  // What identifies each entry of a method's LocalVariableTables and LocalVariableTypeTables. The low 16 bits name it.
  std::vector<u64> variables_, generic_variables_;
  FormatError error_;
};

}  // namespace dewar
