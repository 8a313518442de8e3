// A thread's stack as Java sees it: one frame for each call, inlined or not, native methods included.
#pragma once

#include <functional>

#include "object/member.h"
#include "object/ref.h"

namespace dewar {

class StackWalker;
class Thread;
struct InterpreterFrame;
struct Mount;

struct JavaFrame {
  Method& method() const { return *body->method; }
  bool is_compiled() const { return interpreted == nullptr; }

  // The code must have a use for that local yet. Both are null for an object that compiled code did without.
  Ref<> reference_in_local(u32 local) const;
  Ref<> method_lock() const;

  MethodBody* body;
  u32 bci;  // 0 in a native method.

  // Where its values are, during the visit: in the first, or in the second after those of the callees inlined into it.
  InterpreterFrame* interpreted = nullptr;
  const StackWalker* compiled = nullptr;
  u32 inlined_callees = 0;
};

// Consecutive frames, on a thread or parked.
struct FrameRange {
  u8* sp = nullptr;
  InterpreterFrame* top_frame = nullptr;
  const Mount* last = nullptr;  // The continuation that they end with, unless they go on to the end.
};

// These differ only while a virtual thread is mounted. Each of the two Java threads has just its own frames.
enum class StackPart : u8 { CurrentThread, Carrier, Whole };

// `thread` is the current thread or a stopped one.
FrameRange stack_of(const Thread& thread, StackPart part = StackPart::CurrentThread);

// From the innermost outward, until `visit` returns false.
// It takes no lock and allocates nothing, and `visit` must not let objects move.
using JavaFrameVisitor = std::function<bool(const JavaFrame&)>;
void walk_java_frames(FrameRange frames, const JavaFrameVisitor& visit);
inline void walk_java_frames(const Thread& thread, const JavaFrameVisitor& visit) {
  walk_java_frames(stack_of(thread), visit);
}

}  // namespace dewar
