#include "jit/build/graph_builder.h"

#include "jit/build/method_builder.h"

namespace dewar::jit {
namespace {

// Deoptimisation pushes frames without checking for room, so a compiled method's must be modest.
constexpr u32 kMaxFrameSlots = 2000;

}  // namespace

BuildOutcome build_graph(Graph& graph, RuntimeView& runtime, bool speculates) {
  MethodBody& body = *graph.body;
  if (u32{body.max_locals} + body.max_stack > kMaxFrameSlots) return {"too many locals"};
  const bool from_start = graph.entry_bci == kEntryBci;
  const BytecodeFlow flow(body, from_start ? 0 : graph.entry_bci);
  if (!flow.is_supported()) return {"uses jsr"};
  BuildContext context{Emitter(graph, runtime), speculates};
  MethodBuilder builder(context, body, flow, nullptr);
  from_start ? builder.build_root() : builder.build_from_loop(graph.entry_bci);
  return {context.failure, context.bytecode_size};
}

}  // namespace dewar::jit
