// Frames that are parked in the heap, at the end of a jdk.internal.vm.StackChunk:
//
//   [ParkedFrames][lock stack][side stack][machine stack][0]
//
// Neither stack holds its own address, so both are plain copies, and the one stack walker reads them wherever the
// collector has put them. The zero stands for the entry frame, and ends the walk. Being in the heap, the frames of an
// abandoned continuation die with it, and old ones cost a young collection nothing.
#pragma once

#include "runtime/root.h"
#include "runtime/stack/java_frames.h"
#include "runtime/stack/machine_frames.h"

namespace dewar {

class UnmountedWaiter;

// The innermost frames of a thread, as far as its innermost entry frame. The top one is in a call.
struct FramesToPark {
  u8* sp;
  InterpreterFrame* top_frame;
  InterpreterFrame* outer_frame;  // What was on top of the side stack when the entry frame was made.
  std::span<const Ref<>> fast_locks;
};

// A view into a chunk, so valid only until objects move.
class ParkedFrames : Pinned {
 public:
  // Null if the chunk is null or empty.
  static ParkedFrames* in(Ref<> chunk);

  // An empty chunk that suits the frames: `chunk`, which may be null, or else a new one.
  static Result<Ref<>> reserve(Thread& thread, Ref<> chunk, const FramesToPark& frames);
  static ParkedFrames& store(Thread& thread, Ref<> chunk, const FramesToPark& frames);

  // Throws StackOverflowError unless the thread's stacks can take the frames.
  Result<void> check_room(Thread& thread) const;
  // Resuming takes two steps, and nothing may poll between them. The first empties the chunk onto the side stack and
  // the lock stack. The second makes an entry frame, runs the frames from there, and returns when that call does.
  void unpack(Thread& thread, Ref<> chunk);
  Result<void> run(Thread& thread, Method& entry_method);

  FrameRange frames();
  void visit_roots(RootVisitor& visitor);

  // What a virtual thread has to do with monitors, beyond its fast locks.
  UnmountedWaiter* waiter = nullptr;
  u32 inflated_lock_count = 0;

 private:
  ParkedFrames(const Thread& thread, const FramesToPark& frames);

  std::span<Ref<>> fast_locks() { return {reinterpret_cast<Ref<>*>(this + 1), fast_lock_count_}; }
  Slot* side_stack() { return reinterpret_cast<Slot*>(this + 1) + lock_words(); }
  Slot* machine_stack() { return side_stack() + side_words_; }
  StackWalker walker();
  InterpreterFrame* top_frame_in(Slot* side_stack) const;
  u32 lock_words() const { return align_up(fast_lock_count_ * kReferenceSize, sizeof(Slot)) / sizeof(Slot); }
  u32 words() const { return sizeof(*this) / sizeof(Slot) + lock_words() + side_words_ + machine_words_ + 1; }

  u32 invalidations_;  // How many there had been when the frames were parked.
  u32 machine_words_;  // From the top frame's return address to the entry frame's, with both.
  u32 side_words_;
  u32 top_frame_depth_;
  u32 fast_lock_count_;
};

// Before the first chunk is made.
void let_collector_scan_chunks();

}  // namespace dewar
