#include "runtime/classes/catch_types.h"

#include "object/constant_pool.h"
#include "object/library.h"
#include "runtime/classes/resolution.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

// A name can mean only one class if the loader defined it itself, or if it is in java.*.
bool extends_class_named(const Class& thrown, const Symbol* name, const ClassLoader* loader) {
  const Class* type = &thrown;
  while (type != nullptr && type->name != name) type = type->super;
  return type != nullptr && (type->loader == loader || name->view().starts_with("java/"));
}

}  // namespace

bool catches_pending_exception(Thread& thread, const MethodBody& body, u16 catch_type) {
  const Root<> throwable(thread, take_exception(thread));
  const Result<Class*> caught = resolve_class(thread, *body.pool, catch_type);
  if (!caught.ok()) {
    const Class* failure = &thread.pending_exception->type();
    if (failure != lib::OutOfMemoryError && failure != lib::StackOverflowError) return false;
  }
  thread.pending_exception = throwable.get();
  if (caught.ok()) return throwable->type().is_subtype_of(*caught.value());
  // The handler for a full heap or stack must be found even though there is no room to run its class's loader.
  return extends_class_named(throwable->type(), body.pool->text_symbol_at(catch_type), body.method->holder->loader);
}

}  // namespace dewar
