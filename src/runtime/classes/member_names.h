// java.lang.invoke.MemberName, the class library's symbolic reference. Resolving one makes it point at a Member.
#pragma once

#include "classfile/constant_table.h"
#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

// The bits of MemberName.flags above the modifiers, as in MethodHandleNatives.Constants.
namespace member_flags {
constexpr i32 kIsMethod = 0x1'0000;
constexpr i32 kIsConstructor = 0x2'0000;
constexpr i32 kIsField = 0x4'0000;
constexpr i32 kCallerSensitive = 0x10'0000;
constexpr i32 kTrustedFinal = 0x20'0000;
constexpr i32 kHidden = 0x40'0000;
constexpr u32 kReferenceKindShift = 24;
constexpr i32 kReferenceKindMask = 0xf;

constexpr ReferenceKind reference_kind(i32 flags) {
  return static_cast<ReferenceKind>(flags >> kReferenceKindShift & kReferenceKindMask);
}
}  // namespace member_flags

// These set its class, flags and target. Its name and type are left until they are asked for.
void point_member_name_at(Ref<> member_name, Method& method);
void point_member_name_at(Ref<> member_name, Field& field);

// Looks up its class, name, type and reference kind. `caller` is null for trusted code.
Result<void> resolve_member_name(Thread& thread, Handle<> member_name, Class* caller, bool constrains_loaders);

// Fills in whichever of its class, name and type are null, from its target.
Result<void> expand_member_name(Thread& thread, Handle<> member_name);

}  // namespace dewar
