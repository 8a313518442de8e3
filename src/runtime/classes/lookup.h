// Searching supertypes for a member. Nothing here checks access, throws or takes a lock.
#pragma once

#include <vector>

#include "object/constant_pool.h"
#include "runtime/classes/resolution.h"

namespace dewar {

// The first instance method of that name and descriptor in `type` or a superclass.
Method* lookup_instance_method(const Class& type, NameAndType wanted);

// The maximally specific superinterface methods that are not abstract (JVMS 5.4.3.3).
std::vector<Method*> default_methods(const Class& type, NameAndType wanted);

// JVMS 5.4.6 for a method declared in an interface. Null unless it selects exactly one method.
Method* select_method(const Class& receiver, const Method& declared);

// JVMS 2.9.3.
bool is_signature_polymorphic(const Method& method);
// The method that lookup in `type` finds, if that is signature-polymorphic; else null.
Method* lookup_polymorphic_method(const Class& type, NameAndType wanted);

}  // namespace dewar
