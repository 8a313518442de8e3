// Stack traces. Most are never looked at, so a throwable keeps only a byte[] of these frames, in its `backtrace` field;
// StackTraceElements are made when Java code asks.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "object/class.h"
#include "runtime/classes/metadata_owner.h"
#include "runtime/root.h"
#include "runtime/stack/java_frames.h"

namespace dewar {

struct [[gnu::packed]] BacktraceFrame {
  MethodBody* body;
  u16 bci;
};

struct Backtrace : std::vector<BacktraceFrame> {
  // Another thread's frames may be gone before they are described.
  void pin_classes();

  std::vector<OwnerPin> pins;
};

// Whether stack traces leave the method out.
bool is_hidden_frame(const Method& method);

// The visible frames, innermost first, up to MaxJavaStackTraceDepth.
Backtrace capture_backtrace(FrameRange range);

// Throwable.fillInStackTrace: the frames that are making the throwable are left out.
Result<void> fill_in_stack_trace(Thread& thread, Handle<> throwable);

// Gives a throwable room for `capacity` frames, so that the second function can fill it in without allocating.
Result<void> reserve_stack_trace(Thread& thread, Handle<> throwable, size_t capacity);
void fill_in_reserved_stack_trace(Thread& thread, Ref<> throwable);

// A `backtrace` is a byte[] of frames or, if their classes could be unloaded, an Object[] of that and their mirrors.
// The frames in a throwable's `backtrace`, valid until objects move. Only the first `depth` are in use.
std::span<BacktraceFrame> frames_of(Ref<> backtrace);

// The frame that made the throwable. Empty if its stack trace leaves that out.
std::optional<BacktraceFrame> origin_of(Ref<> throwable);

Result<void> describe_frame(Thread& thread, BacktraceFrame frame, Handle<> stack_trace_element);
// A new StackTraceElement[].
Result<Ref<ObjectArray>> new_stack_trace(Thread& thread, std::span<const BacktraceFrame> frames);

}  // namespace dewar
