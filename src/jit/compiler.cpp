#include "jit/compiler.h"

#include <cstdio>

#include "base/check.h"
#include "base/flags.h"
#include "jit/build/graph_builder.h"
#include "jit/ir/loops.h"
#include "jit/ir/printer.h"
#include "jit/ir/verifier.h"
#include "jit/passes/passes.h"
#include "jit/quick/back_end.h"
#include "runtime/threads/thread.h"

namespace dewar::jit {
namespace {

struct Pass {
  const char* name;
  void (*run)(Graph&);
  bool is_optional = true;
};

constexpr Pass kPipeline[] = {
    {"find_loops", find_loops, false},
    {"simplify_phis", simplify_phis},
    {"remove_leaf_stack_check", remove_leaf_stack_check},
    {"remove_dead_nodes", remove_dead_nodes},
    {"replace_local_objects", replace_local_objects},
    {"remove_bounds_checks", remove_bounds_checks},
    {"hoist_invariants", hoist_invariants},
    {"fold_extensions", fold_extensions},
    {"fold_null_checks", fold_null_checks},
    {"lay_out_blocks", lay_out_blocks, false},
};

}  // namespace

bool matches_any(std::string_view list, std::string_view text) {
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(','));
    if (!item.empty() && text.contains(item)) return true;
    list.remove_prefix(std::min(list.size(), item.size() + 1));
  }
  return false;
}

Compilation::Compilation(MethodBody& body, i32 entry_bci, RuntimeView::Audience audience) : runtime_(audience) {
  graph_.body = &body;
  graph_.entry_bci = entry_bci;
}

const char* Compilation::run(Thread& thread, arch::Assembler& assembler, bool speculates) {
  const BuildOutcome outcome = build_graph(graph_, runtime_, speculates);
  if (outcome.failure != nullptr) return outcome.failure;
  bytecode_size_ = outcome.bytecode_size;

  const SafeRegion safe(thread);
  inspect("build_graph");
  for (const Pass& pass : kPipeline) {
    if (pass.is_optional && matches_any(flags::SkipPasses, pass.name)) continue;
    pass.run(graph_);
    inspect(pass.name);
  }
  code_.emplace(graph_);
  code_->add_assumptions(runtime_.assumptions);
  for (const SlotValue& mirror : runtime_.mortal_classes) code_->slot_for(mirror);
  return generate_quick_code(graph_, assembler, *code_) ? nullptr : "too large";
}

void Compilation::inspect(const char* after) {
  if (*flags::PrintIR == '\0' && !flags::VerifyIR) return;
  const std::string name = graph_.body->method->qualified_name();
  const std::string problem = flags::VerifyIR ? verify(graph_) : "";
  if (matches_any(flags::PrintIR, name) || !problem.empty()) {
    std::printf("; %s after %s\n%s\n", name.c_str(), after, to_text(graph_).c_str());
    std::fflush(stdout);
  }
  if (!problem.empty()) fatal("the graph of %s is broken after %s: %s", name.c_str(), after, problem.c_str());
}

InstalledCode* Compilation::install() const {
  std::vector<Slot> slots;
  for (const SlotValue& slot : code_->slots)
    slots.push_back(slot.kind == SlotKind::Object ? Slot(*pointer_from_bits<Ref<>>(slot.bits))
                                                  : Slot::from_bits(slot.bits));
  return InstalledCode::install(code_->sections.serialize(), slots);
}

}  // namespace dewar::jit
