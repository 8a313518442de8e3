// The natives of java.lang.invoke.
#include "api/builtins.h"
#include "classfile/constant_table.h"
#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/classes/access.h"
#include "runtime/classes/boxing.h"
#include "runtime/classes/lookup.h"
#include "runtime/classes/member_names.h"
#include "runtime/classes/reflection.h"
#include "runtime/code/assumptions.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

constexpr i32 kUnconditionalLookup = 0x20;  // The mode of publicLookup, whose class is only a stand-in.

// Builtins need no registering.
void register_natives(Thread&) {}

// A signature-polymorphic method is left unresolved, for the class library to handle.
void init(Thread&, Handle<> member_name, Handle<> reflected) {
  if (&reflected->type() == lib::ReflectField)
    return point_member_name_at(member_name.get(), field_of_reflected(reflected.get()));
  Method& method = method_of_reflected(reflected.get());
  if (!is_signature_polymorphic(method)) point_member_name_at(member_name.get(), method);
}

Result<Ref<>> resolve(Thread& thread, Handle<> member_name, Handle<> caller, i32 lookup_modes, bool is_speculative) {
  Class* user = caller ? &class_of_mirror(caller.get()) : nullptr;
  if (resolve_member_name(thread, member_name, user, (lookup_modes & kUnconditionalLookup) == 0).ok())
    return member_name.get();
  if (!is_speculative) return Thrown{};
  TRY(ignore_unless_fatal(thread));
  return nullptr;
}

Result<Field*> field_of(Thread& thread, Handle<> member_name, bool is_static) {
  Member* target = lib::MemberName_target.get(member_name.get());
  const bool is_field = (lib::MemberName_flags.get(member_name.get()) & member_flags::kIsField) != 0;
  if (target != nullptr && is_field && target->access.is_static() == is_static) return static_cast<Field*>(target);
  return raise(thread, exception::Internal, "%s field required", is_static ? "static" : "non-static");
}

template <bool kIsStatic>
Result<i64> field_offset(Thread& thread, Handle<> member_name) {
  return TRY(field_of(thread, member_name, kIsStatic))->offset;
}

Result<Ref<>> static_field_base(Thread& thread, Handle<> member_name) {
  return TRY(field_of(thread, member_name, true))->holder->mirror();
}

// For the class library's assertions: a field's offset and class, or a method's dispatch key and MemberName. The key is
// negative if the call needs no dispatch.
Result<Ref<ObjectArray>> member_info(Thread& thread, Handle<> member_name) {
  const Member& target = *lib::MemberName_target.get(member_name.get());
  const i32 flags = lib::MemberName_flags.get(member_name.get());
  const ReferenceKind kind = member_flags::reference_kind(flags);
  i64 index = Method::kNoVtableIndex;
  if (names_field(kind)) {
    index = static_cast<const Field&>(target).offset;
  } else if (kind == ReferenceKind::InvokeVirtual || kind == ReferenceKind::InvokeInterface) {
    const auto& method = static_cast<const Method&>(target);
    index = method.holder->is_interface() ? i64{method.selector} : method.vtable_index;
  }
  const Root boxed(thread, TRY(box(thread, BasicType::Long, index)));
  const Ref<ObjectArray> info = TRY(new_object_array(thread, *lib::Object, 2));
  info->put(0, boxed.get());
  info->put(1, names_field(kind) ? target.holder->mirror() : member_name.get());
  return info;
}

// Lists the VM's constants for an assertion to compare. Leaving `name` empty ends the list, and Dewar offers none.
i32 named_constant(Thread&, i32, Handle<>) { return 0; }

const Builtins kNatives("java/lang/invoke/MethodHandleNatives",
                        {
                            builtin<register_natives>("registerNatives"),
                            builtin<init>("init"),
                            builtin<expand_member_name>("expand"),
                            builtin<resolve>("resolve"),
                            builtin<field_offset<false>>("objectFieldOffset"),
                            builtin<field_offset<true>>("staticFieldOffset"),
                            builtin<static_field_base>("staticFieldBase"),
                            builtin<member_info>("getMemberVMInfo"),
                            builtin<set_call_site_target>("setCallSiteTargetNormal"),
                            builtin<set_call_site_target>("setCallSiteTargetVolatile"),
                            builtin<named_constant>("getNamedCon"),
                        });

// Bytecode never reaches the signature-polymorphic methods themselves, for its calls are linked to adapters.
Result<void> refuse_invoke(Thread& thread) {
  return raise(thread, exception::UnsupportedOperation, "cannot reflectively invoke MethodHandle");
}

const Builtins kMethodHandle("java/lang/invoke/MethodHandle",
                             {builtin<refuse_invoke>("invoke"), builtin<refuse_invoke>("invokeExact")});

Result<void> refuse_access(Thread& thread) {
  return raise(thread, exception::UnsupportedOperation, "VarHandle access mode methods cannot be invoked reflectively");
}

Builtin access_mode(const char* name) { return builtin<refuse_access>(name); }

const Builtins kVarHandle("java/lang/invoke/VarHandle", {access_mode("get"),
                                                         access_mode("set"),
                                                         access_mode("getVolatile"),
                                                         access_mode("setVolatile"),
                                                         access_mode("getOpaque"),
                                                         access_mode("setOpaque"),
                                                         access_mode("getAcquire"),
                                                         access_mode("setRelease"),
                                                         access_mode("compareAndSet"),
                                                         access_mode("compareAndExchange"),
                                                         access_mode("compareAndExchangeAcquire"),
                                                         access_mode("compareAndExchangeRelease"),
                                                         access_mode("weakCompareAndSetPlain"),
                                                         access_mode("weakCompareAndSet"),
                                                         access_mode("weakCompareAndSetAcquire"),
                                                         access_mode("weakCompareAndSetRelease"),
                                                         access_mode("getAndSet"),
                                                         access_mode("getAndSetAcquire"),
                                                         access_mode("getAndSetRelease"),
                                                         access_mode("getAndAdd"),
                                                         access_mode("getAndAddAcquire"),
                                                         access_mode("getAndAddRelease"),
                                                         access_mode("getAndBitwiseOr"),
                                                         access_mode("getAndBitwiseOrAcquire"),
                                                         access_mode("getAndBitwiseOrRelease"),
                                                         access_mode("getAndBitwiseAnd"),
                                                         access_mode("getAndBitwiseAndAcquire"),
                                                         access_mode("getAndBitwiseAndRelease"),
                                                         access_mode("getAndBitwiseXor"),
                                                         access_mode("getAndBitwiseXorAcquire"),
                                                         access_mode("getAndBitwiseXorRelease")});

}  // namespace
}  // namespace dewar
