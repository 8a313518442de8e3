// The class library's objects for methods and fields, and the metadata that they stand for.
#pragma once

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

// A new java.lang.reflect.Method, or Constructor. This loads the classes in the method's signature.
Result<Ref<>> reflect_method(Thread& thread, Method& method);
// A new java.lang.reflect.Field.
Result<Ref<>> reflect_field(Thread& thread, Field& field);

// `executable` is a java.lang.reflect.Method or Constructor.
Method& method_of_reflected(Ref<> executable);
Field& field_of_reflected(Ref<> field);

// A new java.lang.invoke.ResolvedMethodName, as a StackFrameInfo holds.
Result<Ref<>> new_resolved_method_name(Thread& thread, Method& method);
Method& method_of_resolved_name(Ref<> resolved_method_name);

// What MemberName.flags and ClassFrameInfo.flags say of a method: its modifiers, how a call reaches it, and whether it
// is caller-sensitive or hidden.
i32 member_name_flags(const Method& method);

// The Class[] of a method descriptor's parameters, as `loader` resolves them.
Result<Ref<ObjectArray>> parameter_mirrors(Thread& thread, ClassLoader& loader, std::string_view descriptor);
// The java.lang.invoke.MethodType of a method descriptor, as `loader` resolves it. If there is a `user`, it must be
// able to access every class in the type.
Result<Ref<>> method_type_for(Thread& thread, ClassLoader& loader, std::string_view descriptor,
                              const Class* user = nullptr);

// An attribute as the class library takes it: a byte[], or the String that it names. Null if `contents` has null data.
Result<Ref<>> attribute_bytes(Thread& thread, std::span<const u8> contents);
Result<Ref<>> attribute_string(Thread& thread, const ConstantPool& pool, std::span<const u8> contents);

}  // namespace dewar
