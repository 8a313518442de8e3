// JVMS 4.7. Annotations are the class library's to check, and stack maps the verifier's.
#include <algorithm>

#include "classfile/descriptor.h"
#include "classfile/format_checker.h"

namespace dewar {
namespace {

constexpr size_t kMaxCodeLength = 0xffff;

bool contains(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool is_loadable(Tag tag) {
  return (Tag::Integer <= tag && tag <= Tag::String) || (Tag::MethodHandle <= tag && tag <= Tag::Dynamic);
}

// Unusable if a field of that type cannot have one.
Tag tag_of_constant_value(std::string_view descriptor) {
  switch (basic_type_of(descriptor)) {
    case BasicType::Long: return Tag::Long;
    case BasicType::Float: return Tag::Float;
    case BasicType::Double: return Tag::Double;
    case BasicType::Reference: return descriptor == "Ljava/lang/String;" ? Tag::String : Tag::Unusable;
    default: return Tag::Integer;
  }
}

}  // namespace

Result<std::string_view> FormatChecker::name_of(const Attribute& attribute) {
  if (!constants_.has(attribute.name_index, Tag::Utf8))
    return reject("Invalid attribute name at constant pool index %u", attribute.name_index);
  const std::string_view name = constants_.utf8_at(attribute.name_index);
  return is_at_least(kJava17) || is_at_least(version_introducing(name)) ? name : std::string_view();
}

Result<void> FormatChecker::check_unique(std::string_view name, Seen& seen) {
  if (contains(seen, name)) return reject("Multiple %s attributes", std::string(name).c_str());
  seen.push_back(name);
  return {};
}

// Those that classes, fields, methods and record components may all have.
Result<void> FormatChecker::check_common_attribute(std::string_view name, std::span<const u8> contents, Seen& seen) {
  if (name == "Signature") {
    TRY(check_unique(name, seen));
    return check_single_index(name, contents, Tag::Utf8);
  }
  if (name == "RuntimeVisibleAnnotations" || name == "RuntimeVisibleTypeAnnotations" ||
      name == "RuntimeInvisibleAnnotations" || name == "RuntimeInvisibleTypeAnnotations")
    return check_unique(name, seen);
  if ((name == "Synthetic" || name == "Deprecated") && !contents.empty())
    return reject("Invalid %s attribute length %zu", std::string(name).c_str(), contents.size());
  return {};
}

Thrown FormatChecker::reject_index(std::string_view attribute_name, u16 index) {
  static constexpr std::pair<std::string_view, const char*> kRoles[] = {
      {"NestHost", "Nest-host"}, {"NestMembers", "Nest member"}, {"PermittedSubclasses", "Permitted subclass"}};
  for (const auto& [name, role] : kRoles) {
    if (name == attribute_name) return reject("%s class_info_index %u has bad constant type", role, index);
  }
  return reject("Invalid constant pool index %u in %s attribute", index, std::string(attribute_name).c_str());
}

Result<void> FormatChecker::check_single_index(std::string_view name, std::span<const u8> contents, Tag tag) {
  if (contents.size() != 2) return reject("Wrong %s attribute length %zu", std::string(name).c_str(), contents.size());
  const u16 index = u16_at(contents.data());
  if (constants_.has(index, tag)) return {};
  return reject_index(name, index);
}

Result<void> FormatChecker::check_class_list(std::string_view name, std::span<const u8> contents) {
  if (!IndexTable::fills(contents))
    return reject("Wrong %s attribute length %zu", std::string(name).c_str(), contents.size());
  for (const u16 index : IndexTable(contents.data())) {
    if (!constants_.has(index, Tag::Class)) return reject_index(name, index);
  }
  return {};
}

Result<void> FormatChecker::check_field_attributes(const MemberInfo& field) {
  seen_.clear();
  for (const Attribute attribute : Attributes(field.attributes)) {
    const std::string_view name = TRY(name_of(attribute));
    if (name != "ConstantValue") {
      TRY(check_common_attribute(name, attribute.contents, seen_));
    } else if ((field.access & AccessFlags::kStatic) != 0) {
      TRY(check_unique(name, seen_));
      TRY(check_constant_value(field, attribute.contents));
    }
  }
  return {};
}

Result<void> FormatChecker::check_constant_value(const MemberInfo& field, std::span<const u8> contents) {
  if (contents.size() != 2) return reject("Invalid ConstantValue field attribute length %zu", contents.size());
  const u16 index = u16_at(contents.data());
  if (index == 0 || index >= constants_.size())
    return reject("Bad initial value index %u in ConstantValue attribute", index);
  const Tag tag = tag_of_constant_value(constants_.utf8_at(field.descriptor));
  if (tag == Tag::Unusable || !constants_.has(index, tag)) return reject("Inconsistent constant value type");
  return {};
}

Result<void> FormatChecker::check_method_attributes(const MemberInfo& method, u32 argument_slots) {
  const bool needs_code = !file_.method_access(method).has(AccessFlags::kNative | AccessFlags::kAbstract);
  seen_.clear();
  for (const Attribute attribute : Attributes(method.attributes)) {
    const std::string_view name = TRY(name_of(attribute));
    const std::span<const u8> contents = attribute.contents;
    if (name == "Code") {
      if (!needs_code) return reject("Code attribute in native or abstract methods");
      TRY(check_unique(name, seen_));
      TRY(check_code(contents, argument_slots));
    } else if (name == "Exceptions") {
      TRY(check_class_list(name, contents));
    } else if (name == "MethodParameters") {
      TRY(check_unique(name, seen_));
      if (contents.empty() || contents.size() != 1 + 4 * size_t{contents[0]})
        return reject("Invalid MethodParameters method attribute length %zu", contents.size());
    } else if (name == "AnnotationDefault" || name == "RuntimeVisibleParameterAnnotations" ||
               name == "RuntimeInvisibleParameterAnnotations") {
      TRY(check_unique(name, seen_));
    } else {
      TRY(check_common_attribute(name, contents, seen_));
    }
  }
  if (needs_code && !contains(seen_, "Code"))
    return reject("Absent Code attribute in method that is not native or abstract");
  return {};
}

Result<void> FormatChecker::check_code(std::span<const u8> contents, u32 argument_slots) {
  const CodeAttribute code(contents);
  const size_t length = code.bytecode.size();
  if (!code.is_complete) return reject("Code segment has wrong length");
  if (length == 0 || length > kMaxCodeLength) return reject("Invalid method Code length %zu", length);
  if (argument_slots > code.max_locals) return reject("Arguments can't fit into locals");
  for (const HandlerRow handler : code.handlers) {
    if (handler.start_bci >= handler.end_bci || handler.end_bci > length)
      return reject("Illegal exception table range");
    if (handler.handler_bci >= length) return reject("Illegal exception table handler");
    if (handler.catch_type != 0 && !constants_.has(handler.catch_type, Tag::Class))
      return reject("Catch type in exception table has bad constant type");
  }
  variables_.clear();
  generic_variables_.clear();
  for (const Attribute attribute : code.attributes) {
    const std::string_view name = TRY(name_of(attribute));
    if (name == "LineNumberTable") {
      TRY(check_line_numbers(attribute.contents, code));
    } else if (name == "LocalVariableTable" || name == "LocalVariableTypeTable") {
      TRY(check_local_variables(name, attribute.contents, code));
    } else if (name == "StackMapTable") {
      TRY(check_unique(name, seen_));
    }
  }
  return check_variables_distinct();
}

// Compilers before Java 5 repeated entries. A generic variable needs a plain twin only if there are any plain ones.
Result<void> FormatChecker::check_variables_distinct() {
  if (variables_.empty() || !is_at_least(kJava5)) return {};
  const auto name_in = [&](u64 key) { return text(static_cast<u16>(key)); };
  std::ranges::sort(variables_);
  std::ranges::sort(generic_variables_);
  if (const auto twice = std::ranges::adjacent_find(variables_); twice != variables_.end())
    return reject("Duplicated LocalVariableTable attribute entry for '%s'", name_in(*twice).c_str());
  for (const u64 key : generic_variables_) {
    if (!std::ranges::binary_search(variables_, key)) {
      return reject_verbatim("LVTT entry for '%s' in class file %s does not match any LVT entry", name_in(key).c_str(),
                             name_.c_str());
    }
  }
  if (const auto twice = std::ranges::adjacent_find(generic_variables_); twice != generic_variables_.end())
    return reject("Duplicated LocalVariableTypeTable attribute entry for '%s'", name_in(*twice).c_str());
  return {};
}

Result<void> FormatChecker::check_line_numbers(std::span<const u8> contents, const CodeAttribute& code) {
  if (!LineNumberTable::fills(contents)) return reject("LineNumberTable attribute has wrong length");
  for (const LineNumberRow row : LineNumberTable(contents.data())) {
    if (row.start_bci >= code.bytecode.size()) return reject("Invalid pc in LineNumberTable");
  }
  return {};
}

Result<void> FormatChecker::check_local_variables(std::string_view name, std::span<const u8> contents,
                                                  const CodeAttribute& code) {
  const bool has_descriptors = name == "LocalVariableTable";
  const char* table = has_descriptors ? "LocalVariableTable" : "LocalVariableTypeTable";
  if (!LocalVariableTable::fills(contents)) return reject("%s has wrong length", table);
  for (const LocalVariableRow row : LocalVariableTable(contents.data())) {
    if (row.start_bci >= code.bytecode.size()) return reject("Invalid start_pc %u in %s", row.start_bci, table);
    if (size_t{row.start_bci} + row.length > code.bytecode.size())
      return reject("Invalid length %u in %s", row.length, table);
    if (!constants_.has(row.name, Tag::Utf8))
      return reject("Name index %u in %s has bad constant type", row.name, table);
    if (!constants_.has(row.descriptor, Tag::Utf8))
      return reject("Signature index %u in %s has bad constant type", row.descriptor, table);
    u32 slots = 1;
    if (has_descriptors) {
      TRY(check_field_signature(row.name, row.descriptor));
      slots = slot_count(basic_type_of(constants_.utf8_at(row.descriptor)));
    }
    if (row.local + slots > code.max_locals) return reject("Invalid index %u in %s", row.local, table);
    (has_descriptors ? variables_ : generic_variables_)
        .push_back(u64{row.local} << 48 | u64{row.start_bci} << 32 | u64{row.length} << 16 | row.name);
  }
  return {};
}

Result<void> FormatChecker::check_class_attributes() {
  Seen seen;
  for (const Attribute attribute : Attributes(file_.attributes)) {
    const std::string_view name = TRY(name_of(attribute));
    const std::span<const u8> contents = attribute.contents;
    if (name == "SourceFile") {
      TRY(check_single_index(name, contents, Tag::Utf8));
    } else if (name == "InnerClasses") {
      TRY(check_inner_classes(contents));
    } else if (name == "EnclosingMethod") {
      TRY(check_enclosing_method(contents));
    } else if (name == "BootstrapMethods") {
      TRY(check_bootstrap_methods(contents));
    } else if (name == "NestHost") {
      if (contains(seen, "NestMembers")) return reject("Conflicting NestMembers and NestHost attributes");
      TRY(check_single_index(name, contents, Tag::Class));
    } else if (name == "NestMembers") {
      if (contains(seen, "NestHost")) return reject("Conflicting NestHost and NestMembers attributes");
      TRY(check_class_list(name, contents));
    } else if (name == "PermittedSubclasses") {
      if (file_.class_access().is_final()) return reject("PermittedSubclasses attribute in final class");
      TRY(check_class_list(name, contents));
    } else if (name == "Record") {
      TRY(check_record(contents));
    } else if (name != "SourceDebugExtension") {
      TRY(check_common_attribute(name, contents, seen));
      continue;
    }
    TRY(check_unique(name, seen));
  }
  if (bootstrap_methods_used_ > 0 && !contains(seen, "BootstrapMethods"))
    return reject("Missing BootstrapMethods attribute");
  return {};
}

Result<void> FormatChecker::check_inner_classes(std::span<const u8> contents) {
  if (!InnerClassTable::fills(contents)) return reject("Wrong InnerClasses attribute length");
  for (const InnerClassRow row : InnerClassTable(contents.data())) {
    if (!constants_.has(row.inner, Tag::Class))
      return reject("inner_class_info_index %u has bad constant type", row.inner);
    if (row.outer != 0 && !constants_.has(row.outer, Tag::Class))
      return reject("outer_class_info_index %u has bad constant type", row.outer);
    if (row.outer != 0 && constants_.text_at(row.outer).starts_with('['))
      return reject("Outer class is an array class in InnerClasses attribute");
    if (row.simple_name != 0 && !constants_.has(row.simple_name, Tag::Utf8))
      return reject("inner_name_index %u has bad constant type", row.simple_name);
    if (row.inner == row.outer) return reject("Class is both outer and inner class");
    TRY(check_not_module(row.access));
    TRY(check_class_access(nested_class_access(row, file_.major_version)));
  }
  return {};
}

Result<void> FormatChecker::check_enclosing_method(std::span<const u8> contents) {
  if (contents.size() != 4) return reject("Wrong EnclosingMethod attribute length %zu", contents.size());
  if (!constants_.has(u16_at(contents.data()), Tag::Class))
    return reject("Invalid or out-of-range class index in EnclosingMethod attribute");
  const u16 method = u16_at(contents.data() + 2);
  if (method != 0 && !constants_.has(method, Tag::NameAndType))
    return reject("Invalid or out-of-range method index in EnclosingMethod attribute");
  return {};
}

Result<void> FormatChecker::check_bootstrap_methods(std::span<const u8> contents) {
  ByteReader reader(contents);
  const u16 count = reader.read_u16();
  for (u16 i = 0; i < count; ++i) {
    const BootstrapMethod method = BootstrapMethod::read(reader);
    if (reader.overran()) break;
    if (!constants_.has(method.method_handle, Tag::MethodHandle))
      return reject("bootstrap_method_index %u has bad constant type", method.method_handle);
    for (const u16 argument : method.arguments) {
      if (argument >= constants_.size() || !is_loadable(constants_.tag_at(argument)))
        return reject("argument_index %u has bad constant type", argument);
    }
  }
  if (!reader.ended_exactly()) return reject("Bad length on BootstrapMethods");
  if (count < bootstrap_methods_used_) return reject("Short length on BootstrapMethods");
  return {};
}

Result<void> FormatChecker::check_record(std::span<const u8> contents) {
  ByteReader reader(contents);
  for (u16 left = reader.read_u16(); left > 0; --left) {
    const RecordComponent component = RecordComponent::read(reader);
    if (reader.overran()) break;
    if (!constants_.has(component.name, Tag::Utf8))
      return reject("Invalid constant pool index %u for name in Record attribute", component.name);
    if (!constants_.has(component.descriptor, Tag::Utf8))
      return reject("Invalid constant pool index %u for descriptor in Record attribute", component.descriptor);
    TRY(check_field_signature(component.name, component.descriptor));
    seen_.clear();
    for (const Attribute attribute : component.attributes)
      TRY(check_common_attribute(TRY(name_of(attribute)), attribute.contents, seen_));
  }
  if (!reader.ended_exactly()) return reject("Record attribute has wrong length");
  return {};
}

}  // namespace dewar
