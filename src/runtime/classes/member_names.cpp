#include "runtime/classes/member_names.h"

#include "object/library.h"
#include "runtime/classes/array_classes.h"
#include "runtime/classes/dynamic_linkage.h"
#include "runtime/classes/lookup.h"
#include "runtime/classes/member_resolution.h"
#include "runtime/classes/reflection.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

using namespace member_flags;

i32 with_kind(i32 flags, ReferenceKind kind) {
  return (flags & ~(kReferenceKindMask << kReferenceKindShift)) | static_cast<i32>(kind) << kReferenceKindShift;
}

// The class library reads InvokeSpecial as "needs no dispatch".
ReferenceKind kind_of_call(const Method& method) {
  if (method.access.is_static()) return ReferenceKind::InvokeStatic;
  if (dispatch_of(method) == Dispatch::Direct || method.access.is_final() || method.holder->access.is_final())
    return ReferenceKind::InvokeSpecial;
  return method.holder->is_interface() ? ReferenceKind::InvokeInterface : ReferenceKind::InvokeVirtual;
}

void fill(Ref<> member_name, Member& target, const Class& holder, i32 flags) {
  lib::MemberName_clazz.set(member_name, holder.mirror());
  lib::MemberName_flags.set(member_name, flags);
  lib::MemberName_target.set(member_name, &target);
}

void fill_with_field(Ref<> member_name, Field& field, bool is_setter) {
  using enum ReferenceKind;
  const ReferenceKind kind =
      field.access.is_static() ? (is_setter ? PutStatic : GetStatic) : (is_setter ? PutField : GetField);
  const i32 flags = field.access.bits | kIsField | (field.is_trusted_final() ? kTrustedFinal : 0);
  fill(member_name, field, *field.holder, with_kind(flags, kind));
}

// `type` is a MethodType, a Class or already a descriptor.
std::string descriptor_of_type(Ref<> type) {
  if (&type->type() == lib::String) return to_utf8(type);
  if (&type->type() == lib::Class) return descriptor_of(class_of_mirror(type));
  std::string descriptor = "(";
  for (const Ref<> parameter : lib::MethodType_ptypes.get(type)->elements())
    descriptor += descriptor_of(class_of_mirror(parameter));
  return descriptor + ")" + descriptor_of(class_of_mirror(lib::MethodType_rtype.get(type)));
}

Bytecode instruction_of(ReferenceKind kind) {
  switch (kind) {
    case ReferenceKind::InvokeVirtual: return Bytecode::invokevirtual;
    case ReferenceKind::InvokeStatic: return Bytecode::invokestatic;
    case ReferenceKind::InvokeInterface: return Bytecode::invokeinterface;
    default: return Bytecode::invokespecial;
  }
}

// Of the signature-polymorphic methods, only the primitives exist as methods. The class library makes the others.
Result<Method*> find_target(Thread& thread, const MemberReference& reference) {
  const auto [name, descriptor] = reference.member;
  const Method* polymorphic = lookup_polymorphic_method(reference.named, reference.member);
  if (polymorphic == nullptr && name->view() != "<clinit>") return resolve_method(thread, reference);
  if (Method* primitive = polymorphic != nullptr ? method_handle_primitive(*polymorphic, descriptor->view()) : nullptr)
    return primitive;
  return raise(thread, exception::NoSuchMethod, "%s.%s%s", reference.named.external_name().c_str(), name->c_str(),
               descriptor->c_str());
}

Result<void> resolve_to_method(Thread& thread, Handle<> member_name, const MemberReference& reference,
                               Bytecode invoke) {
  if (invoke == Bytecode::invokevirtual || invoke == Bytecode::invokeinterface)
    TRY(check_named_kind(thread, reference.named, invoke == Bytecode::invokeinterface));
  Method* method = TRY(find_target(thread, reference));
  TRY(check_staticness(thread, reference, *method, invoke));
  const Class* holder = method->holder;
  ReferenceKind kind = kind_of_call(*method);
  if (invoke == Bytecode::invokespecial) {
    method = TRY(bind_call(thread, reference, *method, invoke)).method;
    holder = method->holder;
    kind = ReferenceKind::InvokeSpecial;
  } else if (invoke == Bytecode::invokevirtual && kind == ReferenceKind::InvokeInterface) {
    // To the class library, a method that a class inherits from an interface is a virtual method of that class.
    holder = &reference.named;
    kind = ReferenceKind::InvokeVirtual;
  }
  fill(member_name.get(), *method, *holder, with_kind(member_name_flags(*method), kind));
  return {};
}

}  // namespace

i32 member_name_flags(const Method& method) {
  const i32 flags = method.access.bits | (method.is_constructor() ? kIsConstructor : kIsMethod) |
                    (method.hints.has(Hints::kCallerSensitive) ? kCallerSensitive : 0) |
                    (method.hints.has(Hints::kHidden) ? kHidden : 0);
  return with_kind(flags, kind_of_call(method));
}

void point_member_name_at(Ref<> member_name, Method& method) {
  fill(member_name, method, *method.holder, member_name_flags(method));
}

void point_member_name_at(Ref<> member_name, Field& field) { fill_with_field(member_name, field, false); }

Result<void> resolve_member_name(Thread& thread, Handle<> member_name, Class* caller, bool constrains_loaders) {
  const Ref<> object = member_name.get();
  if (lib::MemberName_target.get(object) != nullptr) return {};
  const Ref<> mirror = lib::MemberName_clazz.get(object);
  const Ref<> name = lib::MemberName_name.get(object);
  const Ref<> type = lib::MemberName_type.get(object);
  if (!mirror || !name || !type) return raise(thread, exception::IllegalArgument, "nothing to resolve");

  const ReferenceKind kind = reference_kind(lib::MemberName_flags.get(object));
  const NameAndType member{Symbol::intern(to_utf8(name)), Symbol::intern(descriptor_of_type(type))};
  // Lookup checks access to fields itself.
  const MemberReference reference{caller, class_of_mirror(mirror), member, !names_field(kind), constrains_loaders};
  if (!names_field(kind)) return resolve_to_method(thread, member_name, reference, instruction_of(kind));
  Field& field = *TRY(resolve_field(thread, reference));
  fill_with_field(member_name.get(), field, kind >= ReferenceKind::PutField);
  return {};
}

Result<void> expand_member_name(Thread& thread, Handle<> member_name) {
  const Member* target = lib::MemberName_target.get(member_name.get());
  if (target == nullptr) return raise(thread, exception::Internal, "nothing to expand");
  if (!lib::MemberName_clazz.get(member_name.get()))
    lib::MemberName_clazz.set(member_name.get(), target->holder->mirror());
  for (const auto& [field, text] :
       {std::pair(lib::MemberName_name, target->name), {lib::MemberName_type, target->descriptor}}) {
    if (field.get(member_name.get())) continue;
    const Ref<> string = TRY(intern_string(thread, text->view()));
    field.set(member_name.get(), string);
  }
  return {};
}

}  // namespace dewar
