#include "runtime/classes/resolution.h"

#include "classfile/class_file.h"
#include "classfile/names.h"
#include "object/class_definition.h"
#include "runtime/classes/access.h"
#include "runtime/classes/dynamic_linkage.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/lookup.h"
#include "runtime/classes/member_resolution.h"
#include "runtime/classes/outcome.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

// The class that a Class entry would resolve to, or for an array its element, if that needs no loading.
const Class* known_class(const ConstantPool& pool, u16 index) {
  if (const Class* resolved = resolved_class(pool, index)) return resolved;
  const std::string_view text = pool.text_at(index);
  if (text.starts_with('[') && !text.ends_with(';')) return &primitive_class(static_cast<BasicType>(text.back()));
  const Symbol* name = Symbol::find(text.starts_with('[') ? element_class_name(text) : text);
  return name != nullptr ? find_loaded_class(*pool.holder().loader, name) : nullptr;
}

Result<void> check_final_update(Thread& thread, const Method& user, const Field& field) {
  const bool is_static = field.access.is_static();
  const char* kind = is_static ? "static" : "non-static";
  const char* initializer = is_static ? "<clinit>" : "<init>";
  if (user.holder != field.holder) {
    return raise(
        thread, exception::IllegalAccess,
        "Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class", kind,
        field.holder->external_name().c_str(), field.name->c_str(), user.holder->external_name().c_str());
  }
  if (user.holder->definition->major_version < kJava9 || user.name->view() == initializer) return {};
  return raise(thread, exception::IllegalAccess,
               "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ",
               kind, field.holder->external_name().c_str(), field.name->c_str(), user.name->c_str(), initializer);
}

Result<void> check_reference_tag(Thread& thread, const MemberReference& reference, Tag tag, Bytecode invoke) {
  if (invoke == Bytecode::invokevirtual || invoke == Bytecode::invokeinterface)
    return check_named_kind(thread, reference.named, invoke == Bytecode::invokeinterface);
  if (reference.named.is_interface() == (tag == Tag::InterfaceMethodref)) return {};
  const auto [name, descriptor] = reference.member;
  return raise(thread, exception::IncompatibleClassChange, "Method '%s' must be %s constant",
               source_method_name(reference.named.external_name(), name->view(), descriptor->view()).c_str(),
               reference.named.is_interface() ? "InterfaceMethodref" : "Methodref");
}

}  // namespace

Result<Class*> resolve_class(Thread& thread, ConstantPool& pool, u16 index) {
  const Class& user = pool.holder();
  return resolve_once<Class>(thread, pool.resolution_at(index), user, [&]() -> Result<Class*> {
    Class* type = TRY(load_class(thread, *user.loader, pool.text_at(index)));
    TRY(check_class_access(thread, user, *type));
    return type;
  });
}

Class* resolved_class(const ConstantPool& pool, u16 index) {
  return successful_outcome<Class>(pool.resolution_at(index));
}

bool resolves_without_loading(const ConstantPool& pool, u16 index) {
  const Tag tag = pool.tag_at(index);
  if (tag == Tag::Class) return known_class(pool, index) != nullptr;
  if (tag != Tag::Fieldref && tag != Tag::Methodref && tag != Tag::InterfaceMethodref) return false;
  const Class* named = known_class(pool, pool.class_index_at(index));
  return named != nullptr &&
         (tag == Tag::Fieldref || lookup_polymorphic_method(*named, pool.member_at(index)) == nullptr);
}

const Symbol* descriptor_at(const ConstantPool& pool, u16 index) {
  return pool.symbol_at(pool.descriptor_index_at(pool.name_and_type_index_at(index)));
}

Result<Field*> link_field(Thread& thread, const MethodBody& user, u16 index, Bytecode access) {
  Field* field = TRY(resolve_field(thread, *user.pool, index));
  const bool wants_static = access == Bytecode::getstatic || access == Bytecode::putstatic;
  if (field->access.is_static() != wants_static) {
    const Class& named = *resolved_class(*user.pool, user.pool->class_index_at(index));
    return raise(thread, exception::IncompatibleClassChange, "Expected %s field %s.%s",
                 wants_static ? "static" : "non-static", named.external_name().c_str(), field->name->c_str());
  }
  if (field->access.is_final() && (access == Bytecode::putfield || access == Bytecode::putstatic))
    TRY(check_final_update(thread, *user.method, *field));
  return field;
}

Result<LinkedCall> link_call(Thread& thread, const MethodBody& user, u32 bci) {
  const Instruction instruction(user.bytecode, bci);
  const Bytecode invoke = instruction.opcode();
  const u16 index = instruction.pool_index();
  if (invoke == Bytecode::invokedynamic) return link_call_site(thread, user, bci, index);

  ConstantPool& pool = *user.pool;
  Class& named = *TRY(resolve_class(thread, pool, pool.class_index_at(index)));
  const MemberReference reference{&pool.holder(), named, pool.member_at(index)};
  TRY(check_reference_tag(thread, reference, pool.tag_at(index), invoke));
  if (Method* declared = lookup_polymorphic_method(named, reference.member)) {
    TRY(check_staticness(thread, reference, *declared, invoke));
    return link_polymorphic_call(thread, pool, index, *declared);
  }
  return bind_call(thread, reference, *TRY(resolve_method(thread, pool, index)), invoke);
}

}  // namespace dewar
