// Checks the rules that passes and back ends rely on: the shape of blocks, types, and that definitions dominate uses.
#pragma once

#include <string>

#include "jit/ir/graph.h"

namespace dewar::jit {

// The first broken rule, or nothing.
std::string verify(Graph& graph);

}  // namespace dewar::jit
