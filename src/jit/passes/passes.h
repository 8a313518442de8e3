// The passes over a finished graph. The builder has already folded, inlined and numbered values.
#pragma once

#include "jit/ir/graph.h"

namespace dewar::jit {

// Replaces each phi that can have only one value by that value. The builder makes them for locals that a loop assigns
// only on paths that it then leaves out.
void simplify_phis(Graph& graph);

// Removes nodes that have no effect and whose values nothing needs, cycles of phis included.
void remove_dead_nodes(Graph& graph);

// Replaces an object that is only read, written and seen by frame states with the values of its fields. It is made
// after all if the code deoptimises. One that escapes on any compiled path, or meets another at a phi, is left alone.
void replace_local_objects(Graph& graph);

// Moves computations, loads and guards that do not vary in a loop to just before it. Only what runs on every iteration
// is moved. A moved guard may fail where the loop would have ended first; the loop is then left alone next time.
void hoist_invariants(Graph& graph);

// Removes `i u< n` where `i < n` has been tested and `i` counts up in ones from a value that is not negative.
void remove_bounds_checks(Graph& graph);

// Makes a narrow load whose only use extends it the other way, as `bytes[i] & 0xff` does, extend it that way itself.
void fold_extensions(Graph& graph);

// Lets an access to an object serve as the null check just before it: the fault table sends the fault to the same exit.
void fold_null_checks(Graph& graph);

// Removes the entry's stack check from a method that calls no Java code. Its frame fits in the reserve, and its loops
// have polls of their own.
void remove_leaf_stack_check(Graph& graph);

// Orders the blocks for the back end: a loop's together, likely successors next, and cold ones last. Each follows at
// least one of its predecessors. Numbers the graph.
void lay_out_blocks(Graph& graph);

}  // namespace dewar::jit
