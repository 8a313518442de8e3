#include "runtime/stack/stack_chunk.h"

#include "gc/root_set.h"
#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/code/invalidation.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

// A chunk is kept for smaller stacks too, unless it would waste more than this and is mostly unused.
constexpr u32 kTolerableWasteWords = 256;

// Frames that were parked near a limit must fit again on a thread that starts them a little deeper.
constexpr size_t kResumptionGrace = 32 * kKiB;

Slot* payload_of(Ref<> chunk) { return chunk->address_at<Slot>(lib::StackChunk->instance_size); }

}  // namespace

ParkedFrames::ParkedFrames(const Thread& thread, const FramesToPark& frames)
    : invalidations_(invalidation_count()),
      machine_words_((reinterpret_cast<u8*>(thread.execution.entry_frame) - frames.sp) / sizeof(Slot) + 1),
      side_words_(frames.top_frame->end() - frames.outer_frame->end()),
      top_frame_depth_(frames.top_frame->depth),
      fast_lock_count_(frames.fast_locks.size()) {}

// The library takes a chunk for empty if `sp` equals `bottom`, which is always 0.
ParkedFrames* ParkedFrames::in(Ref<> chunk) {
  return chunk && lib::StackChunk_sp.get(chunk) != 0 ? reinterpret_cast<ParkedFrames*>(payload_of(chunk)) : nullptr;
}

Result<Ref<>> ParkedFrames::reserve(Thread& thread, Ref<> chunk, const FramesToPark& frames) {
  const u32 words = ParkedFrames(thread, frames).words();
  const u32 capacity = chunk ? lib::StackChunk_size.get(chunk) : 0;
  if (capacity >= words && capacity - words <= std::max(3 * words, kTolerableWasteWords)) return chunk;
  chunk = TRY(allocate_object(thread, *lib::StackChunk, lib::StackChunk->instance_size + words * sizeof(Slot)));
  lib::StackChunk_size.set(chunk, static_cast<i32>(words));
  return chunk;
}

ParkedFrames& ParkedFrames::store(Thread& thread, Ref<> chunk, const FramesToPark& frames) {
  ParkedFrames& parked = *new (payload_of(chunk)) ParkedFrames(thread, frames);
  std::ranges::copy(frames.fast_locks, parked.fast_locks().begin());
  std::copy_n(frames.outer_frame->end(), parked.side_words_, parked.side_stack());
  Slot* machine_stack = parked.machine_stack();
  *std::copy_n(reinterpret_cast<Slot*>(frames.sp) - 1, parked.machine_words_, machine_stack) = Slot();
  // An activation has given up the C++ that it was in, and goes on as it does after a call to compiled code.
  if (stubs.is_in_activation(pointer_from_bits<const u8>(machine_stack->bits())))
    *machine_stack = Slot::from_bits(bits_of_pointer(stubs.activation_return));
  lib::StackChunk_sp.set(chunk, static_cast<i32>(parked.words()));
  note_reference_stores(&parked, parked.words() * sizeof(Slot));
  return parked;
}

Result<void> ParkedFrames::check_room(Thread& thread) const {
  const ExecutionState& state = thread.execution;
  const bool fits =
      bits_of_pointer(state.exit_sp) + kResumptionGrace >= state.native_stack_limit + machine_words_ * sizeof(Slot) &&
      state.side_stack_limit + kResumptionGrace / sizeof(Slot) - state.top_frame->end() >= side_words_;
  if (!fits) return raise_stack_overflow(thread);
  return {};
}

void ParkedFrames::unpack(Thread& thread, Ref<> chunk) {
  if (invalidations_ != invalidation_count()) deoptimize_invalid_frames(walker());
  lib::StackChunk_sp.set(chunk, 0);
  for (const Ref<> object : fast_locks()) thread.lock_stack.entries[thread.lock_stack.count++] = object;
  if (side_words_ == 0) return;

  InterpreterFrame& outer = *thread.execution.top_frame;
  std::copy_n(side_stack(), side_words_, outer.end());
  outer.push(nullptr, 0);  // Links the outermost boundary to its new caller.
  thread.execution.top_frame = top_frame_in(outer.end());
}

Result<void> ParkedFrames::run(Thread& thread, Method& entry_method) {
  thread.execution.arguments[1] = Slot::from_bits(bits_of_pointer(machine_stack()));
  thread.execution.arguments[2] = Slot::from_bits((machine_words_ - 1) * sizeof(Slot));
  stubs.call_java(thread, entry_method, stubs.resume_frames);
  if (thread.pending_exception) return Thrown{};
  return {};
}

InterpreterFrame* ParkedFrames::top_frame_in(Slot* side_stack) const {
  return reinterpret_cast<InterpreterFrame*>(side_stack + side_words_ - top_frame_depth_) - 1;
}

FrameRange ParkedFrames::frames() {
  return {reinterpret_cast<u8*>(machine_stack() + 1), side_words_ != 0 ? top_frame_in(side_stack()) : nullptr};
}

StackWalker ParkedFrames::walker() { return {frames().sp, frames().top_frame}; }

void ParkedFrames::visit_roots(RootVisitor& visitor) {
  for (Ref<>& object : fast_locks()) visitor.visit(object);
  visit_frame_roots(walker(), visitor);
}

void let_collector_scan_chunks() {
  visit_stack_chunk = [](Ref<> chunk, RootVisitor& visitor) { ParkedFrames::in(chunk)->visit_roots(visitor); };
}

}  // namespace dewar
