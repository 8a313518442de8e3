#include "jit/compilation_state.h"

#include "runtime/stack/interpreter_frame.h"

namespace dewar {

CompilationState::~CompilationState() {
  for (const CompiledEntry& entry : entries)
    if (entry.bci != kEntryBci) delete entry.callable;
}

CompiledEntry& CompilationState::entry_at(MethodBody& body, i32 bci) {
  const auto found = std::ranges::find(entries, bci, &CompiledEntry::bci);
  if (found != entries.end()) return *found;
  return entries.emplace_back(bci, bci == kEntryBci ? body.method : new Method{});
}

std::mutex& jit::compilation_state_lock() {
  static std::mutex mutex;
  return mutex;
}

CompilationState& jit::compilation_state_of(MethodBody& body) {
  if (body.compilation == nullptr) body.compilation = new CompilationState;
  return *body.compilation;
}

}  // namespace dewar
