#include "runtime/classes/instantiation.h"

#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"

namespace dewar {

Result<Ref<>> instantiate(Thread& thread, Class& type) {
  TRY(initialize(thread, type));
  return new_instance(thread, type);
}

Result<Ref<>> instantiate_reflectively(Thread& thread, Class& type) {
  // Interfaces, arrays and primitive types are all abstract.
  if (type.access.is_abstract())
    return raise(thread, exception::ReflectiveInstantiation, "%s", type.external_name().c_str());
  if (&type == lib::Class) return raise(thread, {"java/lang/IllegalAccessException"}, "java.lang.Class");
  return instantiate(thread, type);
}

}  // namespace dewar
