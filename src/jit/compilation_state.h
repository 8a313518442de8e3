// What the compiler remembers about a method between compilations.
#pragma once

#include <mutex>
#include <vector>

#include "runtime/code/installed_code.h"

namespace dewar {

// One way into a method: its start, or a loop.
struct CompiledEntry {
  i32 bci;
  Method* callable;  // The method itself, or for a loop a stand-in whose entry is the loop's code.
  InstalledCode* code = nullptr;
  u32 recompilations = 0;  // That traps have caused.
  u32 requests = 0;        // How often the heat budget has run out here.
  bool is_queued = false;
  bool has_failed = false;
};

// Guarded by jit::compilation_state_lock().
struct CompilationState {
  ~CompilationState();

  CompiledEntry& entry_at(MethodBody& body, i32 bci);

  std::vector<CompiledEntry> entries;
  std::vector<std::pair<i32, Trap>> failed_speculations;
  // The size of its own code, with all that it inlined, or 0.
  std::atomic<u32> code_size = 0;
};

namespace jit {

// A leaf lock.
std::mutex& compilation_state_lock();
CompilationState& compilation_state_of(MethodBody& body);

}  // namespace jit
}  // namespace dewar
