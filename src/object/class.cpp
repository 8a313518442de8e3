#include "object/class.h"

#include "classfile/class_file.h"
#include "classfile/names.h"
#include "object/class_definition.h"
#include "object/constant_pool.h"

namespace dewar {
namespace {

std::span<const u8> find_attribute(const Class& type, const u8* attributes, std::string_view name) {
  const std::span<const u8> contents = Attributes(attributes).find(*type.pool, name);
  if (contents.data() == nullptr || type.definition->major_version < version_introducing(name)) return {};
  return contents;
}

}  // namespace

Method* Class::find_method(const Symbol* method_name, const Symbol* descriptor) const {
  return definition != nullptr ? definition->method_index.find(methods, method_name, descriptor) : nullptr;
}

Field* Class::find_field(const Symbol* field_name, const Symbol* descriptor) const {
  return definition != nullptr ? definition->field_index.find(fields, field_name, descriptor) : nullptr;
}

std::span<const u8> Class::attribute(std::string_view attribute_name) const {
  if (definition == nullptr) return {};
  return find_attribute(*this, definition->attributes, attribute_name);
}

std::span<const u8> Member::attribute(std::string_view attribute_name) const {
  return find_attribute(*holder, attributes, attribute_name);
}

const Class& Class::element_type() const {
  const Class* element = this;
  while (element->is_array()) element = element->component;
  return *element;
}

std::string Class::external_name() const {
  std::string text = with_dots(name->view());
  if (element_type().is_hidden) text[text.rfind(kHiddenSuffixMark)] = '/';
  return text;
}

}  // namespace dewar
