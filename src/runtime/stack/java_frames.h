// A thread's stack as Java sees it: one frame for each call, inlined or not, native methods included.
#pragma once

#include <functional>

#include "object/member.h"

namespace dewar {

class Thread;

struct JavaFrame {
  Method& method() const { return *body->method; }

  MethodBody* body;
  u32 bci;  // 0 in a native method.
  bool is_compiled;
};

// From the innermost outward, until `visit` returns false. `thread` is the current thread or a stopped one.
// It takes no lock and allocates nothing, and `visit` must not let objects move.
void walk_java_frames(Thread& thread, const std::function<bool(const JavaFrame&)>& visit);

}  // namespace dewar
