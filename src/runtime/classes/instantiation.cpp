#include "runtime/classes/instantiation.h"

#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/call.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"

namespace dewar {

Result<Ref<>> instantiate(Thread& thread, Class& type) {
  TRY(initialize(thread, type));
  const Root object(thread, TRY(new_instance(thread, type)));
  if (type.has_finalizer) TRY(call(thread, *lib::Finalizer_register_object, {object.get()}));
  return object.get();
}

Result<Ref<>> instantiate_reflectively(Thread& thread, Class& type) {
  // Interfaces, arrays and primitive types are all abstract.
  if (type.access.is_abstract())
    return raise(thread, exception::ReflectiveInstantiation, "%s", type.external_name().c_str());
  if (&type == lib::Class) return raise(thread, {"java/lang/IllegalAccessException"}, "java.lang.Class");
  return instantiate(thread, type);
}

}  // namespace dewar
