#include "runtime/classes/boxing.h"

#include <algorithm>

#include "object/field_access.h"
#include "runtime/allocation.h"
#include "runtime/classes/by_name.h"

namespace dewar {
namespace {

struct BoxClass {
  BasicType type;
  std::string_view name;
};

constexpr BoxClass kBoxClasses[] = {
    {BasicType::Int, "java/lang/Integer"},     {BasicType::Long, "java/lang/Long"},
    {BasicType::Boolean, "java/lang/Boolean"}, {BasicType::Double, "java/lang/Double"},
    {BasicType::Float, "java/lang/Float"},     {BasicType::Char, "java/lang/Character"},
    {BasicType::Byte, "java/lang/Byte"},       {BasicType::Short, "java/lang/Short"},
};

u32 value_offset(const Class& box_class, BasicType type) {
  return library_field(box_class, "value", std::string(1, static_cast<char>(type))).offset;
}

// The types that each type widens to.
std::string_view wider_types(BasicType type) {
  switch (type) {
    case BasicType::Byte: return "SIJFD";
    case BasicType::Short:
    case BasicType::Char: return "IJFD";
    case BasicType::Int: return "JFD";
    case BasicType::Long: return "FD";
    case BasicType::Float: return "D";
    default: return "";
  }
}

}  // namespace

Result<Ref<>> box(Thread& thread, BasicType type, Slot value) {
  if (type == BasicType::Void) return nullptr;
  if (type == BasicType::Reference) return value.ref();
  const Class& box_class = *TRY(library_class(thread, std::ranges::find(kBoxClasses, type, &BoxClass::type)->name));
  const Ref<> object = TRY(new_instance(thread, box_class));
  store_value(object, value_offset(box_class, type), type, value);
  return object;
}

std::optional<Slot> unbox(Ref<> object, BasicType wanted) {
  if (!object) return std::nullopt;
  const BoxClass* found = std::ranges::find(kBoxClasses, object->type().name->view(), &BoxClass::name);
  if (found == std::end(kBoxClasses)) return std::nullopt;
  return widen(load_value(object, value_offset(object->type(), found->type), found->type), found->type, wanted);
}

std::optional<Slot> widen(Slot value, BasicType from, BasicType to) {
  if (from == to) return value;
  if (!wider_types(from).contains(static_cast<char>(to))) return std::nullopt;
  if (from == BasicType::Float) return static_cast<double>(value.as<float>());
  const i64 integer = from == BasicType::Long ? value.as<i64>() : value.as<i32>();
  switch (to) {
    case BasicType::Long: return integer;
    case BasicType::Float: return static_cast<float>(integer);
    case BasicType::Double: return static_cast<double>(integer);
    default: return value;
  }
}

}  // namespace dewar
