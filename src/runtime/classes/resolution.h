// Resolving symbolic references (JVMS 5.4.3), with every check that an instruction makes at link time.
// Results are cached, and so are linkage errors. Nothing here initialises the class that it resolves.
#pragma once

#include "classfile/bytecodes.h"
#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

Result<Class*> resolve_class(Thread& thread, ConstantPool& pool, u16 index);
// Null if the entry is not resolved yet. Takes no lock.
Class* resolved_class(const ConstantPool& pool, u16 index);

// Whether the class that a Class, Fieldref or Methodref entry names is already known to the pool's loader, so that
// resolving the entry early would load nothing. False for other entries and for signature-polymorphic methods.
bool resolves_without_loading(const ConstantPool& pool, u16 index);

// The descriptor of a Fieldref, Methodref, InterfaceMethodref, InvokeDynamic or Dynamic entry. Takes no lock.
const Symbol* descriptor_at(const ConstantPool& pool, u16 index);
// What ldc pushes for the entry. Takes no lock.
BasicType constant_type_at(const ConstantPool& pool, u16 index);

// A constant's value. A reference, null included, is in a slot that lives as long as the class and never changes
// object.
struct LinkedConstant {
  Slot primitive;
  const Ref<>* reference;
};
Result<LinkedConstant> resolve_constant(Thread& thread, ConstantPool& pool, u16 index);

// `access` is getfield, putfield, getstatic or putstatic, in the code of `user`.
Result<Field*> link_field(Thread& thread, const MethodBody& user, u16 index, Bytecode access);

enum class Dispatch : u8 {
  Direct,     // Static, special, private, final or in a final class; and the adapters of dynamic and polymorphic calls.
  Virtual,    // By the receiver's vtable()[method->vtable_index].
  Interface,  // By select_interface_method: every other call to a method declared in an interface, even by
              // invokevirtual.
};

struct LinkedCall {
  Method* method;
  // If not null, the receiver must be a subtype of this: the named interface for invokeinterface (else
  // IncompatibleClassChangeError), or the current interface for invokespecial (else IllegalAccessError).
  Class* required_receiver;
  // If not null, one more argument after the instruction's own, counted in method->argument_slots. It lives as long
  // as the class.
  const Ref<>* appendix;
  Dispatch dispatch;
};

// The invoke instruction at `bci`, of any of the five kinds. For invokedynamic, racing threads get the same answer.
Result<LinkedCall> link_call(Thread& thread, const MethodBody& user, u32 bci);

// How a virtual call reaches `method`, whatever the receiver.
inline Dispatch dispatch_of(const Method& method) {
  if (method.access.has(AccessFlags::kPrivate | AccessFlags::kStatic)) return Dispatch::Direct;
  if (method.holder->is_interface()) return Dispatch::Interface;
  return method.vtable_index == Method::kNoVtableIndex ? Dispatch::Direct : Dispatch::Virtual;
}

// JVMS 5.4.6 for a method declared in an interface, remembered in the receiver's dispatch table. Null if the call must
// throw: the receiver lacks the interface, or the selection is abstract, ambiguous or not public. Takes a leaf lock.
Method* select_interface_method(Class& receiver, Method& declared);
// After a null selection by the instruction that the thread is at. Only invokeinterface insists on a public method, so
// this may yet find one, and then nothing has moved. The dispatch table, which both instructions share, never has it.
[[gnu::cold]] Result<Method*> select_nonpublic_method(Thread& thread, Class& receiver, Method& declared);
// The error for a null selection, or for a call that reached an abstract method.
[[gnu::cold]] Thrown raise_selection_error(Thread& thread, Class& receiver, Method& declared);

// Method or field lookup through supertypes (JVMS 5.4.3.2 to 5.4.3.4), with no access check. Null if there is none.
Method* lookup_method(const Class& type, const Symbol* name, const Symbol* descriptor);
Field* lookup_field(const Class& type, const Symbol* name, const Symbol* descriptor);

}  // namespace dewar
