// JVMS 4.4.
#include "classfile/format_checker.h"
#include "classfile/names.h"

namespace dewar {
namespace {

bool has_bad_class_name(std::string_view descriptor) {
  for (size_t start = descriptor.find('L'); start != std::string_view::npos; start = descriptor.find('L', start)) {
    const size_t end = descriptor.find(';', ++start);
    if (end == std::string_view::npos) break;
    const std::string_view name = descriptor.substr(start, end - start);
    if (name.starts_with('[') || !is_class_name(name)) return true;
    start = end;
  }
  return false;
}

u16 version_introducing(Tag tag) {
  if (tag == Tag::Dynamic) return kJava11;
  return tag == Tag::MethodHandle || tag == Tag::MethodType || tag == Tag::InvokeDynamic ? kJava7 : kJava1;
}

}  // namespace

// An entry may refer forward, so all links are checked before any is followed.
Result<void> FormatChecker::check_constants() {
  for (u32 index = 1; index < constants_.size(); ++index) TRY(check_links(index));
  for (u32 index = 1; index < constants_.size(); ++index) TRY(check_meaning(index));
  return {};
}

Result<void> FormatChecker::check_index(u16 index, Tag tag) {
  if (!constants_.has(index, tag)) return reject("Invalid constant pool index %u", index);
  return {};
}

Result<void> FormatChecker::check_links(u16 index) {
  const Tag tag = constants_.tag_at(index);
  if (!is_at_least(version_introducing(tag)))
    return reject("Class file version does not support constant tag %u", static_cast<u8>(tag));
  switch (tag) {
    case Tag::Utf8:
      if (!is_modified_utf8(constants_.utf8_at(index), !is_at_least(kJava1_4)))
        return reject("Illegal UTF8 string in constant pool");
      return {};
    case Tag::Class:
    case Tag::String:
    case Tag::MethodType: return check_index(constants_.text_index_at(index), Tag::Utf8);
    case Tag::Fieldref:
    case Tag::Methodref:
    case Tag::InterfaceMethodref:
      TRY(check_index(constants_.class_index_at(index), Tag::Class));
      return check_index(constants_.name_and_type_index_at(index), Tag::NameAndType);
    case Tag::NameAndType:
      TRY(check_index(constants_.name_index_at(index), Tag::Utf8));
      return check_index(constants_.descriptor_index_at(index), Tag::Utf8);
    case Tag::Dynamic:
    case Tag::InvokeDynamic:
      bootstrap_methods_used_ = std::max<u32>(bootstrap_methods_used_, constants_.bootstrap_index_at(index) + 1);
      return check_index(constants_.name_and_type_index_at(index), Tag::NameAndType);
    case Tag::MethodHandle: return check_method_handle_link(index);
    case Tag::Module:
    case Tag::Package: return reject("Unknown constant tag %u", static_cast<u8>(tag));
    default: return {};
  }
}

Result<void> FormatChecker::check_method_handle_link(u16 index) {
  using enum ReferenceKind;
  const ReferenceKind kind = constants_.reference_kind_at(index);
  const u16 target = constants_.reference_index_at(index);
  if (kind < GetField || kind > InvokeInterface)
    return reject("Bad method handle kind at constant pool index %u", index);
  if (names_field(kind)) return check_index(target, Tag::Fieldref);
  const bool may_be_of_interface = (kind == InvokeStatic || kind == InvokeSpecial) && is_at_least(kJava8);
  if (may_be_of_interface && constants_.has(target, Tag::InterfaceMethodref)) return {};
  return check_index(target, kind == InvokeInterface ? Tag::InterfaceMethodref : Tag::Methodref);
}

Result<void> FormatChecker::check_meaning(u16 index) {
  switch (constants_.tag_at(index)) {
    case Tag::Class: {
      const u16 name = constants_.text_index_at(index);
      if (!has_form(name, kClassName)) return reject("Illegal class name \"%s\"", text(name).c_str());
      return {};
    }
    case Tag::MethodType: {
      const u16 descriptor = constants_.text_index_at(index);
      if (has_form(descriptor, kMethodDescriptor)) return {};
      return reject_verbatim("Method \"\" in class %s has illegal signature \"%s\"", name_.c_str(),
                             text(descriptor).c_str());
    }
    case Tag::NameAndType: {
      const u16 name = constants_.name_index_at(index);
      const u16 descriptor = constants_.descriptor_index_at(index);
      return constants_.utf8_at(descriptor).starts_with('(') ? check_method_forms(name, descriptor)
                                                             : check_field_signature(name, descriptor);
    }
    case Tag::Fieldref:
    case Tag::Methodref:
    case Tag::InterfaceMethodref:
    case Tag::Dynamic:
    case Tag::InvokeDynamic: return check_member_reference(index);
    case Tag::MethodHandle: return check_method_handle_target(index);
    default: return {};
  }
}

Result<void> FormatChecker::check_member_reference(u16 index) {
  const Tag tag = constants_.tag_at(index);
  const u16 name_and_type = constants_.name_and_type_index_at(index);
  const u16 name = constants_.name_index_at(name_and_type);
  const u16 descriptor = constants_.descriptor_index_at(name_and_type);
  if (tag == Tag::Fieldref || tag == Tag::Dynamic) return check_field_signature(name, descriptor);
  TRY(check_method_signature(name, descriptor));
  if (tag == Tag::Methodref && constants_.utf8_at(name) == "<clinit>")
    return reject("Bad method name at constant pool index %u", name);
  return {};
}

Result<void> FormatChecker::check_method_handle_target(u16 index) {
  const ReferenceKind kind = constants_.reference_kind_at(index);
  if (names_field(kind)) return {};
  const u16 name = constants_.name_index_at(constants_.name_and_type_index_at(constants_.reference_index_at(index)));
  if (kind == ReferenceKind::NewInvokeSpecial) {
    if (constants_.utf8_at(name) != "<init>") return reject("Bad constructor name at constant pool index %u", name);
  } else if (constants_.utf8_at(name).starts_with('<')) {
    return reject("Bad method name at constant pool index %u", name);
  }
  return {};
}

bool FormatChecker::has_form(u16 utf8_index, Form form) {
  if ((proven_[utf8_index] & form) != 0) return true;
  const std::string_view text = constants_.utf8_at(utf8_index);
  const bool matches = [&] {
    switch (form) {
      case kFieldName: return is_field_name(text);
      case kMethodName: return is_method_name(text);
      case kClassName: return is_class_name(text);
      case kFieldDescriptor: return is_field_descriptor(text);
      case kMethodDescriptor: return is_method_descriptor(text);
    }
  }();
  if (matches) proven_[utf8_index] |= form;
  return matches;
}

Thrown FormatChecker::reject_signature(const char* kind, u16 name, u16 descriptor) {
  if (has_bad_class_name(constants_.utf8_at(descriptor)))
    return reject("Class name is empty or contains illegal character in descriptor");
  return reject_verbatim("%s \"%s\" in class %s has illegal signature \"%s\"", kind, text(name).c_str(), name_.c_str(),
                         text(descriptor).c_str());
}

Result<void> FormatChecker::check_field_signature(u16 name, u16 descriptor) {
  if (!has_form(name, kFieldName))
    return reject_verbatim("Illegal field name \"%s\" in class %s", text(name).c_str(), name_.c_str());
  if (has_form(descriptor, kFieldDescriptor)) return {};
  return reject_signature("Field", name, descriptor);
}

Result<void> FormatChecker::check_method_forms(u16 name, u16 descriptor) {
  if (!has_form(name, kMethodName))
    return reject_verbatim("Illegal method name \"%s\" in class %s", text(name).c_str(), name_.c_str());
  if (has_form(descriptor, kMethodDescriptor)) return {};
  return reject_signature("Method", name, descriptor);
}

// JVMS 2.9: initialisers return nothing, and that of a class takes nothing.
Result<void> FormatChecker::check_method_signature(u16 name, u16 descriptor) {
  TRY(check_method_forms(name, descriptor));
  const std::string_view name_text = constants_.utf8_at(name);
  if (name_text[0] != '<') return {};
  const std::string_view descriptor_text = constants_.utf8_at(descriptor);
  if (name_text == "<clinit>" && is_at_least(kJava7) ? descriptor_text == "()V" : descriptor_text.ends_with('V'))
    return {};
  return reject_signature("Method", name, descriptor);
}

}  // namespace dewar
