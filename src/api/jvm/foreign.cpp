// The VM's part in closing shared arenas, and in the Vector API.
#include <algorithm>
#include <vector>

#include "api/builtins.h"
#include "os/thread.h"
#include "runtime/stack/java_frames.h"
#include "runtime/stack/machine_frames.h"
#include "runtime/strings.h"
#include "runtime/threads/safepoint.h"

namespace dewar {
namespace {

// A @Scoped method checks that a session is alive, and then uses its memory through a few further calls.
bool is_in_scoped_access(Thread& thread) {
  constexpr u32 kDeepestAccess = 10;
  u32 depth = 0;
  bool found = false;
  walk_java_frames(thread, [&](const JavaFrame& frame) {
    found = frame.method().hints.has(Hints::kScoped);
    return !found && ++depth < kDeepestAccess;
  });
  return found;
}

// Compiled code may have checked the session once for a whole loop. Only the innermost frame can have, because nothing
// read from memory is kept across a call.
void forget_liveness_checks(Thread& thread) {
  const StackWalker top(thread.execution);
  if (top.kind() == StackWalker::Kind::Compiled) top.mark();
}

// The session is already marked as closed, so a thread that has been seen outside every scoped access can no longer
// reach its memory. This returns once all have been.
void close_scope(Thread& thread, Handle<> /*access*/, Handle<> /*session*/, Handle<> /*error*/) {
  std::vector<const Thread*> cleared = {&thread};
  while (true) {
    bool are_all_cleared = true;
    at_safepoint(thread, [&] {
      for_each_thread([&](Thread& other) {
        if (std::ranges::binary_search(cleared, &other)) return;
        forget_liveness_checks(other);
        if (is_in_scoped_access(other)) {
          are_all_cleared = false;
        } else {
          cleared.insert(std::ranges::lower_bound(cleared, &other), &other);
        }
      });
    });
    if (are_all_cleared) return;
    const SafeRegion safe(thread);
    os::yield_processor();
  }
}

// The compiler has no vector intrinsics. These answers make the library use its own scalar code.
i32 max_lane_count(Thread&, Handle<> /*element_type*/) { return -1; }
Result<Ref<>> vector_features(Thread& thread) { return new_string(thread, ""); }

const Builtins kScopedAccess("jdk/internal/misc/ScopedMemoryAccess",
                             {no_registration(), builtin<close_scope>("closeScope0")});
const Builtins kVectors("jdk/internal/vm/vector/VectorSupport",
                        {no_registration(), builtin<max_lane_count>("getMaxLaneCount"),
                         builtin<vector_features>("getCPUFeatures")});

}  // namespace

}  // namespace dewar
