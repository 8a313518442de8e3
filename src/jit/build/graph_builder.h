// From bytecode and profiles to a graph.
#pragma once

#include "jit/ir/graph.h"
#include "jit/runtime_view.h"

namespace dewar::jit {

struct BuildOutcome {
  const char* failure;  // Null, or why the method cannot be compiled.
  u32 bytecode_size;    // With what was inlined.
};

// Builds graph.body from graph.entry_bci. The caller is managed, and nothing here polls.
BuildOutcome build_graph(Graph& graph, RuntimeView& runtime, bool speculates);

}  // namespace dewar::jit
