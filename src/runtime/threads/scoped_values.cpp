#include "runtime/threads/scoped_values.h"

#include "object/library.h"
#include "runtime/classes/loading.h"
#include "runtime/stack/java_frames.h"

namespace dewar {
namespace {

// Each method of this name takes the bindings as its first argument, and keeps them until it returns.
bool establishes_bindings(const Method& method) {
  const Class& holder = *method.holder;
  return method.name->view() == "runWith" && holder.loader == &boot_loader() &&
         (&holder == lib::Thread || holder.name->view() == "java/lang/ScopedValue$Carrier");
}

}  // namespace

void forget_scoped_value_bindings(Thread& thread) {
  thread.scoped_value_cache = nullptr;
  if (thread.java_thread) lib::Thread_scopedValueBindings.set(thread.java_thread, nullptr);
}

Ref<> find_scoped_value_bindings(Thread& thread) {
  Ref<> bindings;
  walk_java_frames(thread, [&](const JavaFrame& frame) {
    if (establishes_bindings(frame.method())) bindings = frame.reference_in_local(1);
    return !bindings;
  });
  return bindings;
}

}  // namespace dewar
