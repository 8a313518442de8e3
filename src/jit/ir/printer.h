// The graph as text, one node to a line:
//
//   b2 (x12.5) <- b1 b4
//     %7:i32 = Phi 0, %12
//     Guard u< %7, %5  [Sum.of@14 -: %0 %7 | %0 %7]
//
// A state lists its scopes from the outermost: method, bci, lock, locals, and after the bar the operands.
#pragma once

#include <string>

#include "jit/ir/graph.h"

namespace dewar::jit {

std::string to_text(const Graph& graph);

}  // namespace dewar::jit
