#include "verifier/type_system.h"

#include "base/text.h"

namespace dewar::verifier {

TypeSystem::TypeSystem(const ClassFile& file, bool is_hidden, Hierarchy& hierarchy)
    : text_(reinterpret_cast<const char*>(file.bytes.data())),
      text_end_(text_ + file.bytes.size()),
      constants_(file.constants()),
      this_class_(file.this_class),
      self_(is_hidden ? Type(Kind::Named) : named(constants_.text_at(file.this_class))),
      hierarchy_(hierarchy) {}

Type TypeSystem::class_at(u16 index) const {
  if (index == this_class_) return self_;
  const std::string_view name = constants_.text_at(index);
  return name[0] == '[' ? of_descriptor(name) : named(name);
}

Type TypeSystem::read_descriptor(const char*& cursor) const {
  u8 dimensions = 0;
  for (; *cursor == '['; ++cursor) ++dimensions;
  const char letter = *cursor++;
  if (letter != 'L') return dimensions > 0 ? array_of_primitive(letter, dimensions) : kind_of_primitive(letter);
  const std::string_view rest(cursor, text_end_);
  const std::string_view name(cursor, rest.find(';'));
  cursor += name.size() + 1;
  return named(name, dimensions);
}

std::string TypeSystem::describe(Type type) const {
  static constexpr const char* kPlainNames[] = {"top",    "integer",  "float",      "long",
                                                "double", "long_2nd", "double_2nd", "uninitializedThis"};
  const std::string brackets(type.dimensions(), '[');
  switch (type.kind()) {
    case Kind::Uninitialized: return format("uninitialized %u", type.position());
    case Kind::Null: return "null";
    case Kind::PrimitiveArray: return "'" + brackets + static_cast<char>(type.position()) + "'";
    case Kind::Named:
    case Kind::Library: {
      const std::string name(type.name_length() == 0 ? constants_.text_at(this_class_) : name_of(type));
      return "'" + (type.is_array() ? brackets + "L" + name + ";" : name) + "'";
    }
    default: return kPlainNames[static_cast<u8>(type.kind())];
  }
}

Result<bool> TypeSystem::is_reference_assignable(Type from, Type to) {
  if (!from.is_initialized_reference() || to.kind() <= Kind::Null) return false;
  if (from == Kind::Null) return true;
  if (!to.has_name() || from.dimensions() < to.dimensions()) return false;

  from = from.with_dimensions(from.dimensions() - to.dimensions());
  to = to.with_dimensions(0);
  if (!from.has_name() && !from.is_array()) return false;
  if (are_same(from, to) || are_same(to, kObject)) return true;

  constexpr u64 kScatter = 0x9e3779b97f4a7c15;
  Assignment& recent = remembered_[(std::rotl(from.bits(), 32) ^ to.bits()) * kScatter >> (64 - kRememberedBits)];
  if (recent.from == from && recent.to == to) return true;
  if (!TRY(ask_hierarchy(from, to))) return false;
  recent = {from, to};
  return true;
}

// Any object will do for an interface, since invokeinterface checks its receiver.
Result<bool> TypeSystem::ask_hierarchy(Type from, Type to) {
  const std::string_view wanted = name_of(to);
  const bool wants_interface = TRY(hierarchy_.is_interface(wanted));
  if (from.is_array()) return wants_interface && (wanted == "java/lang/Cloneable" || wanted == "java/io/Serializable");
  return wants_interface ? true : hierarchy_.is_subclass(name_of(from), wanted);
}

// Code in an interface would otherwise reach the protected methods of any Object.
Result<bool> TypeSystem::is_own_kind(Type receiver) {
  return are_same(receiver, kObject) ? false : is_assignable(receiver, self_);
}

}  // namespace dewar::verifier
