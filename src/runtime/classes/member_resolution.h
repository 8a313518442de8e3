// Resolving fields and methods by name, for instructions and method handles alike (JVMS 5.4.3.2 to 5.4.3.4).
#pragma once

#include "object/constant_pool.h"
#include "runtime/classes/resolution.h"

namespace dewar {

struct MemberReference {
  Class* user;  // Null for trusted code, which is neither checked nor constrained.
  Class& named;
  NameAndType member;
  bool checks_access = true;
  bool constrains_loaders = true;
};

Result<Field*> resolve_field(Thread& thread, const MemberReference& reference);
// Signature-polymorphic methods are the caller's business.
Result<Method*> resolve_method(Thread& thread, const MemberReference& reference);

// The same for a Fieldref, and for a Methodref or InterfaceMethodref.
Result<Field*> resolve_field(Thread& thread, ConstantPool& pool, u16 index);
Result<Method*> resolve_method(Thread& thread, ConstantPool& pool, u16 index);

// That `named` is an interface if, and only if, the reference is to an interface method.
Result<void> check_named_kind(Thread& thread, const Class& named, bool expects_interface);

// That `method` is static if, and only if, `invoke` is invokestatic.
Result<void> check_staticness(Thread& thread, const MemberReference& reference, const Method& method, Bytecode invoke);

// What one of the four ordinary invoke instructions does with a resolved method (JVMS 6.5).
Result<LinkedCall> bind_call(Thread& thread, const MemberReference& reference, Method& resolved, Bytecode invoke);

}  // namespace dewar
