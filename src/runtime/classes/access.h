// Access control (JVMS 5.4.4).
#pragma once

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

bool can_access_class(const Class& user, const Class& target);
Result<void> check_class_access(Thread& thread, const Class& user, const Class& target);
// Why `user` cannot access `target`, although that is public.
std::string explain_module_barrier(Thread& thread, const Class& user, const Class& target);

// `named` is the class through which `user` refers to the member. These may load nest hosts.
Result<void> check_field_access(Thread& thread, Class& user, const Class& named, const Field& field);
Result<void> check_method_access(Thread& thread, Class& user, const Class& named, const Method& method);

// A class whose claim to a nest is not borne out is its own host. Only a VirtualMachineError is passed on.
Result<Class*> nest_host_of(Thread& thread, Class& type);
Result<bool> are_nest_mates(Thread& thread, Class& first, Class& second);

// For a failure that the caller is meant to ignore: clears the pending exception, unless it is a VirtualMachineError.
Result<void> ignore_unless_fatal(Thread& thread);

}  // namespace dewar
