// Any bytes are either refused with a message, or safe to read as the VM reads a class that it has accepted.
#include "base/check.h"
#include "classfile/annotations.h"
#include "classfile/class_file.h"
#include "classfile/names.h"

namespace dewar {
namespace {

void read_code(const CodeAttribute& code, const ConstantTable& constants) {
  DEWAR_CHECK(code.is_complete && !code.bytecode.empty());
  for (const HandlerRow handler : code.handlers) {
    DEWAR_CHECK(handler.start_bci < handler.end_bci && handler.end_bci <= code.bytecode.size());
    DEWAR_CHECK(handler.catch_type == 0 || is_class_name(constants.text_at(handler.catch_type)));
  }
  for (const LineNumberRow row : LineNumberTable(code.attributes.find(constants, "LineNumberTable").data()))
    DEWAR_CHECK(row.start_bci < code.bytecode.size());
  for (const LocalVariableRow row : LocalVariableTable(code.attributes.find(constants, "LocalVariableTable").data()))
    DEWAR_CHECK(is_field_name(constants.utf8_at(row.name)) && row.local < code.max_locals);
}

void read_attributes(Attributes attributes, const ConstantTable& constants) {
  for_each_annotation(attributes.find(constants, "RuntimeVisibleAnnotations"), constants,
                      [](std::string_view type) { DEWAR_CHECK(is_modified_utf8(type, true)); });
}

void read_class(const ClassFile& file) {
  const ConstantTable constants = file.constants();
  DEWAR_CHECK(is_class_name(constants.text_at(file.this_class)));
  read_attributes(Attributes(file.attributes), constants);
  for (const InnerClassRow row : InnerClassTable(Attributes(file.attributes).find(constants, "InnerClasses").data()))
    DEWAR_CHECK(is_class_name(constants.text_at(row.inner)));
  for (const MemberInfo& field : file.fields) {
    DEWAR_CHECK(!source_type_name(constants.utf8_at(field.descriptor)).empty());
    read_attributes(Attributes(field.attributes), constants);
  }
  for (const MemberInfo& method : file.methods) {
    const std::string_view descriptor = constants.utf8_at(method.descriptor);
    DEWAR_CHECK(signature_of(descriptor).parameter_slots == parameter_slots(descriptor));
    read_attributes(Attributes(method.attributes), constants);
    if (!file.method_access(method).has(AccessFlags::kNative | AccessFlags::kAbstract))
      read_code(CodeAttribute(Attributes(method.attributes).find(constants, "Code")), constants);
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const u8* data, size_t size) {
  const auto file = parse_class_file({data, size}, "Fuzzed");
  const auto checked = file ? check_format(*file, "Fuzzed") : std::unexpected(file.error());
  if (checked) {
    read_class(*file);
  } else {
    DEWAR_CHECK(!checked.error().message.empty());
  }
  return 0;
}

}  // namespace dewar
