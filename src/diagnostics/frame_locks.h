// Which frame took which lock. Locking records no such thing, so it is worked out from the frames' code and values.
#pragma once

#include <vector>

#include "object/ref.h"
#include "runtime/stack/java_frames.h"

namespace dewar {

struct FrameLock {
  static constexpr i32 kNoFrame = -1;

  Ref<> object;
  i32 depth;  // An index into the thread's backtrace.
};

// What the first `frame_count` visible frames have locked, innermost first, with any object that they are blocked on or
// waiting in.
std::vector<FrameLock> locks_claimed_by(FrameRange frames, size_t frame_count);

// Every lock of a stopped thread, innermost first, once for each time that one of its first `frame_count` visible
// frames took it. The rest come last, with no frame: JNI's, native methods', and those of bytecode that no compiler
// would write.
std::vector<FrameLock> locks_by_frame(Thread& thread, StackPart part, size_t frame_count);

}  // namespace dewar
