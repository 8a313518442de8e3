// The calls that the class library links (JVMS 5.4.3.6). It answers with an adapter, a static method that takes the
// instruction's arguments and usually one more, so that to the rest of the VM these are ordinary direct calls.
#pragma once

#include "runtime/classes/resolution.h"

namespace dewar {

// The invokedynamic at `bci`, whose pool entry is `index`.
Result<LinkedCall> link_call_site(Thread& thread, const MethodBody& user, u32 bci, u16 index);

// A Methodref whose class is resolved, and names the signature-polymorphic method `declared`.
Result<LinkedCall> link_polymorphic_call(Thread& thread, ConstantPool& pool, u16 index, Method& declared);

// Runs the bootstrap method of a Dynamic entry. A primitive comes boxed.
Result<Ref<>> compute_dynamic_constant(Thread& thread, ConstantPool& pool, u16 index);

// The MethodType of a method descriptor, or the Class of a field descriptor, resolved on behalf of `user`.
Result<Ref<>> type_object_for(Thread& thread, const Class& user, std::string_view descriptor);

// The method that stands for invokeBasic or a linkTo method when called with `descriptor`. Null if `declared` is
// another signature-polymorphic method. Takes a leaf lock.
Method* method_handle_primitive(const Method& declared, std::string_view descriptor);

}  // namespace dewar
