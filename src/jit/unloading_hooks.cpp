#include "jit/unloading_hooks.h"

#include "jit/compiler_thread.h"
#include "runtime/code/invalidation.h"

namespace dewar::jit {
namespace {

void forget_code(InstalledCode& code) {
  retire(code);
  CompilationState* state = code.body().compilation;
  if (state == nullptr) return;
  const std::lock_guard lock(compilation_state_lock());
  for (CompiledEntry& entry : state->entries)
    if (entry.code == &code) entry.code = nullptr;
}

void forget_class(Class& type) {
  for (Method& method : type.methods) {
    const MethodBody* body = method.current_body;
    if (body != nullptr) delete body->compilation;
  }
}

}  // namespace

UnloadingHooks unloading_hooks() { return {note_queued_methods, forget_code, forget_class}; }

}  // namespace dewar::jit
