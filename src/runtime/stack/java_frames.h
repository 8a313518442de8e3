// A thread's stack as Java sees it: one frame for each call, inlined or not, native methods included.
#pragma once

#include <functional>

#include "object/member.h"

namespace dewar {

class StackWalker;
class Thread;
struct InterpreterFrame;
struct Mount;

struct JavaFrame {
  Method& method() const { return *body->method; }

  MethodBody* body;
  u32 bci;  // 0 in a native method.
  bool is_compiled;
  // Where its values are, during the visit: in the first, or in the second after those of the callees inlined into it.
  InterpreterFrame* interpreted = nullptr;
  const StackWalker* compiled = nullptr;
  u32 inlined_callees = 0;
};

using JavaFrameVisitor = std::function<bool(const JavaFrame&)>;

// These differ only while a virtual thread is mounted. Each of the two Java threads has just its own frames.
enum class StackPart : u8 { CurrentThread, Carrier, Whole };

// From the innermost outward, until `visit` returns false. `thread` is the current thread or a stopped one.
// It takes no lock and allocates nothing, and `visit` must not let objects move.
void walk_java_frames(Thread& thread, const JavaFrameVisitor& visit, StackPart part = StackPart::CurrentThread);
// From the walker's frame, as far as the `last` continuation goes, if that is not null.
void walk_java_frames(StackWalker walker, const Mount* last, const JavaFrameVisitor& visit);

}  // namespace dewar
