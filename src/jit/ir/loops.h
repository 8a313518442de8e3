// The shape of the control flow.
#pragma once

#include "jit/ir/graph.h"

namespace dewar::jit {

// Puts the blocks in reverse post-order, numbers them, and finds the natural loops. A cycle with several ways in is
// not recorded as a loop.
void find_loops(Graph& graph);

}  // namespace dewar::jit
