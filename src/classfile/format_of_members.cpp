// JVMS 4.1, 4.5 and 4.6.
#include <algorithm>

#include "base/text.h"
#include "classfile/descriptor.h"
#include "classfile/format_checker.h"
#include "classfile/names.h"

namespace dewar {
namespace {

constexpr u32 kMaxArgumentSlots = 255;
constexpr u16 kVisibility = AccessFlags::kPublic | AccessFlags::kProtected | AccessFlags::kPrivate;

bool has_one_visibility(AccessFlags access) { return std::popcount<u16>(access.bits & kVisibility) <= 1; }

// Orders by length first, which settles most comparisons without reading the text.
std::strong_ordering compare_texts(std::string_view first, std::string_view second) {
  return first.size() != second.size() ? first.size() <=> second.size() : first <=> second;
}

}  // namespace

std::expected<void, FormatError> check_format(const ClassFile& file, const char* name) {
  return FormatChecker(file, name).run();
}

std::expected<void, FormatError> FormatChecker::run() {
  if (!check_class().ok()) return std::unexpected(std::move(error_));
  return {};
}

Thrown FormatChecker::reject(const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  error_ = {FormatError::Kind::Malformed, format_list(pattern, arguments) + " in class file " + name_};
  va_end(arguments);
  return {};
}

Thrown FormatChecker::reject_verbatim(const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  error_ = {FormatError::Kind::Malformed, format_list(pattern, arguments)};
  va_end(arguments);
  return {};
}

Result<void> FormatChecker::check_not_module(u16 access) {
  if (!is_at_least(kJava9) || (access & AccessFlags::kModule) == 0) return {};
  error_ = {FormatError::Kind::ModuleDescriptor, name_ + " is not a class because access_flag ACC_MODULE is set"};
  return Thrown{};
}

Result<void> FormatChecker::check_class() {
  TRY(check_not_module(file_.access));
  TRY(check_constants());
  TRY(check_class_access(file_.class_access()));
  if (!constants_.has(file_.this_class, Tag::Class))
    return reject("Invalid this class index %u in constant pool", file_.this_class);
  if (constants_.text_at(file_.this_class).starts_with('[')) return reject("Bad class name");
  name_ = constants_.text_at(file_.this_class);
  TRY(check_supertypes());
  for (const MemberInfo& field : file_.fields) TRY(check_field(field));
  TRY(check_distinct(file_.fields, "field"));
  for (const MemberInfo& method : file_.methods) TRY(check_method(method));
  TRY(check_distinct(file_.methods, "method"));
  return check_class_attributes();
}

Result<void> FormatChecker::check_class_access(AccessFlags access) {
  const u16 forbidden = access.is_interface() ? AccessFlags::kSuper | AccessFlags::kEnum : AccessFlags::kAnnotation;
  if ((access.is_abstract() && access.is_final()) || (access.is_interface() && !access.is_abstract()) ||
      (is_at_least(kJava5) && access.has(forbidden)))
    return reject_verbatim("Illegal class modifiers in class %s: 0x%X", name_.c_str(), access.bits);
  return {};
}

Result<void> FormatChecker::check_supertypes() {
  const bool is_root = file_.super_class == 0 && name_ == "java/lang/Object";
  if (!is_root) {
    if (!constants_.has(file_.super_class, Tag::Class)) return reject("Invalid superclass index %u", file_.super_class);
    const std::string_view super = constants_.text_at(file_.super_class);
    if (super.starts_with('[')) return reject("Bad superclass name");
    if (file_.class_access().is_interface() && super != "java/lang/Object")
      return reject("Interfaces must have java.lang.Object as superclass");
  }

  std::vector<std::string_view> names;
  for (const u16 index : file_.interfaces) {
    if (!constants_.has(index, Tag::Class)) return reject("Interface name has bad constant pool index %u", index);
    if (names.emplace_back(constants_.text_at(index)).starts_with('[')) return reject("Bad interface name");
  }
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end())
    return reject("Duplicate interface name \"%s\"", std::string(*twice).c_str());
  return {};
}

Result<void> FormatChecker::check_field(const MemberInfo& field) {
  const AccessFlags access = ClassFile::field_access(field);
  constexpr u16 kConstant = AccessFlags::kPublic | AccessFlags::kStatic | AccessFlags::kFinal;
  const u16 optional = AccessFlags::kSynthetic | (is_at_least(kJava5) ? 0 : AccessFlags::kEnum);
  const bool legal = file_.class_access().is_interface()
                         ? (access.bits & ~optional) == kConstant
                         : has_one_visibility(access) && !(access.is_final() && access.is_volatile());
  if (!legal) return reject_verbatim("Illegal field modifiers in class %s: 0x%X", name_.c_str(), access.bits);
  if (!constants_.has(field.name, Tag::Utf8))
    return reject("Invalid constant pool index %u for field name", field.name);
  if (!constants_.has(field.descriptor, Tag::Utf8))
    return reject("Invalid constant pool index %u for field signature", field.descriptor);
  TRY(check_field_signature(field.name, field.descriptor));
  return check_field_attributes(field);
}

bool FormatChecker::is_legal_method_access(AccessFlags access, bool is_constructor) const {
  using Flags = AccessFlags;
  const u16 strict = is_at_least(kJava17) ? 0 : Flags::kStrict;
  if (!has_one_visibility(access)) return false;
  if (file_.class_access().is_interface()) {
    if (access.has(Flags::kFinal | Flags::kNative)) return false;
    if (is_at_least(kJava5) && access.is_synchronized()) return false;
    if (!is_at_least(kJava8) && !(access.is_public() && access.is_abstract())) return false;
    if (!access.has(Flags::kPublic | Flags::kPrivate)) return false;
  }
  if (is_constructor) {
    return !access.has(Flags::kStatic | Flags::kFinal | Flags::kSynchronized | Flags::kNative | Flags::kAbstract |
                       (is_at_least(kJava5) ? Flags::kBridge : 0));
  }
  return !access.is_abstract() || !access.has(Flags::kFinal | Flags::kNative | Flags::kPrivate | Flags::kStatic |
                                              (is_at_least(kJava5) ? Flags::kSynchronized | strict : 0));
}

Result<void> FormatChecker::check_method(const MemberInfo& method) {
  if (!constants_.has(method.name, Tag::Utf8))
    return reject("Illegal constant pool index %u for method name", method.name);
  if (!constants_.has(method.descriptor, Tag::Utf8))
    return reject("Illegal constant pool index %u for method signature", method.descriptor);
  const std::string_view name = constants_.utf8_at(method.name);
  if (name == "<init>" && file_.class_access().is_interface())
    return reject_verbatim("Interface cannot have a method named <init>, class file %s", name_.c_str());
  TRY(check_method_signature(method.name, method.descriptor));

  const AccessFlags access = file_.method_access(method);
  if (name == "<clinit>") {
    if (is_at_least(kJava7) && (method.access & AccessFlags::kStatic) == 0)
      return reject("Method <clinit> is not static");
  } else if (!is_legal_method_access(access, name == "<init>")) {
    return reject_verbatim("Method %s in class %s has illegal modifiers: 0x%X", text(method.name).c_str(),
                           name_.c_str(), method.access);
  }

  const u32 slots = parameter_slots(constants_.utf8_at(method.descriptor)) + (access.is_static() ? 0 : 1);
  if (slots > kMaxArgumentSlots) return reject("Too many arguments in method signature");
  return check_method_attributes(method, slots);
}

// Equal texts may be different entries, so indexes alone do not tell.
Result<void> FormatChecker::check_distinct(std::span<const MemberInfo> members, const char* kind) {
  const auto compare = [&](const MemberInfo& first, const MemberInfo& second) {
    const auto names = compare_texts(constants_.utf8_at(first.name), constants_.utf8_at(second.name));
    return names != 0 ? names
                      : compare_texts(constants_.utf8_at(first.descriptor), constants_.utf8_at(second.descriptor));
  };
  std::vector sorted(members.begin(), members.end());
  std::ranges::sort(sorted, [&](const auto& first, const auto& second) { return compare(first, second) < 0; });
  const auto twice = std::ranges::adjacent_find(
      sorted, [&](const auto& first, const auto& second) { return compare(first, second) == 0; });
  if (twice == sorted.end()) return {};
  return reject("Duplicate %s name \"%s\" with signature \"%s\"", kind, text(twice->name).c_str(),
                with_dots(constants_.utf8_at(twice->descriptor)).c_str());
}

}  // namespace dewar
