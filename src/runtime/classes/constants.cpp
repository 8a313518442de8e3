// Loadable constants (JVMS 5.1, 5.4.3.5 and 5.4.3.6).
#include "base/check.h"
#include "object/library.h"
#include "runtime/call.h"
#include "runtime/classes/boxing.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/dynamic_linkage.h"
#include "runtime/classes/lookup.h"
#include "runtime/classes/member_resolution.h"
#include "runtime/classes/outcome.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

// The member is resolved before its type, as for an instruction.
Result<void> resolve_handle_target(Thread& thread, ConstantPool& pool, u16 reference, const Class& named) {
  const Tag tag = pool.tag_at(reference);
  if (tag == Tag::Fieldref) {
    TRY(resolve_field(thread, pool, reference));
    return {};
  }
  TRY(check_named_kind(thread, named, tag == Tag::InterfaceMethodref));
  if (lookup_polymorphic_method(named, pool.member_at(reference)) == nullptr)
    TRY(resolve_method(thread, pool, reference));
  return {};
}

Result<Ref<>> make_method_handle(Thread& thread, ConstantPool& pool, u16 index) {
  const Class& user = pool.holder();
  const ReferenceKind kind = pool.reference_kind_at(index);
  const u16 reference = pool.reference_index_at(index);
  const NameAndType member = pool.member_at(reference);
  const std::string_view descriptor = member.descriptor->view();
  const Class& named = *TRY(resolve_class(thread, pool, pool.class_index_at(reference)));
  TRY(resolve_handle_target(thread, pool, reference, named));
  TRY(initialize(thread, *lib::MethodHandleNatives));
  const Root name(thread, TRY(intern_string(thread, member.name->view())));
  const Ref<> type = TRY(type_object_for(thread, user, descriptor));
  return TRY(call(thread, *lib::MethodHandleNatives_linkMethodHandleConstant,
                  {user.mirror(), static_cast<i32>(kind), named.mirror(), name.get(), type}))
      .ref();
}

Result<Ref<>> make_object(Thread& thread, ConstantPool& pool, u16 index) {
  switch (pool.tag_at(index)) {
    case Tag::String: return intern_string(thread, pool.text_at(index));
    case Tag::MethodType: return type_object_for(thread, pool.holder(), pool.text_at(index));
    case Tag::MethodHandle: return make_method_handle(thread, pool, index);
    case Tag::Dynamic: return compute_dynamic_constant(thread, pool, index);
    default: DEWAR_UNREACHABLE();
  }
}

}  // namespace

BasicType constant_type_at(const ConstantPool& pool, u16 index) {
  switch (pool.tag_at(index)) {
    case Tag::Integer: return BasicType::Int;
    case Tag::Float: return BasicType::Float;
    case Tag::Long: return BasicType::Long;
    case Tag::Double: return BasicType::Double;
    case Tag::Dynamic: {
      const BasicType type = basic_type_of(pool.utf8_at(pool.descriptor_index_at(pool.name_and_type_index_at(index))));
      return type != BasicType::Reference && size_of(type) < size_of(BasicType::Int) ? BasicType::Int : type;
    }
    default: return BasicType::Reference;
  }
}

Result<LinkedConstant> resolve_constant(Thread& thread, ConstantPool& pool, u16 index) {
  const Tag tag = pool.tag_at(index);
  if (tag == Tag::Integer || tag == Tag::Float) return LinkedConstant{Slot::from_bits(pool.bits32_at(index)), nullptr};
  if (tag == Tag::Long || tag == Tag::Double) return LinkedConstant{Slot::from_bits(pool.bits64_at(index)), nullptr};
  if (tag == Tag::Class) return LinkedConstant{{}, TRY(resolve_class(thread, pool, index))->mirror_slot};

  const Class& user = pool.holder();
  const Ref<>* slot = TRY(resolve_once<Ref<>>(thread, pool.resolution_at(index), user, [&]() -> Result<Ref<>*> {
    return user.owner->keep(TRY(make_object(thread, pool, index)));
  }));
  const BasicType type = tag == Tag::Dynamic ? basic_type_of(descriptor_at(pool, index)->view()) : BasicType::Reference;
  if (type == BasicType::Reference) return LinkedConstant{{}, slot};
  const std::optional value = unbox(*slot, type);
  DEWAR_CHECK(value.has_value());  // ConstantBootstraps has converted it.
  return LinkedConstant{*value, nullptr};
}

}  // namespace dewar
