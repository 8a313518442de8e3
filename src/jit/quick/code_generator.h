// Turns each node into instructions of the macro-assembler. Rare paths are emitted after the method's last block.
#pragma once

#include "jit/quick/register_allocator.h"
#include "runtime/code/addresses.h"
#include "runtime/code/stubs.h"

namespace dewar::jit {

using arch::Label;

class CodeGenerator : Pinned {
 public:
  CodeGenerator(Graph& graph, arch::Assembler& assembler, CodeWriter& code);

  bool generate();

 private:
  struct Exit {
    Label label;
    PcDescriptor descriptor;
  };

  // A call to the runtime that keeps all registers, and then goes back.
  struct SlowPath {
    Label start;
    Label done;
    RuntimeFunction function;
    std::optional<PcDescriptor> descriptor;
    std::optional<Operand> arguments[2];
    Register result;
  };

  // Control and arithmetic (code_generator.cpp).
  void emit_block(const Block& block);
  void emit_node(const Node& node);
  arch::Comparison comparison(const Node& node);
  void emit_arithmetic(const Node& node);
  void emit_select(const Node& node);
  void emit_goto(const Block& block);
  void emit_branch(const Block& block);
  void emit_switch(const Block& block);
  void emit_return(const Node& node);
  const Block* destination_of(const Block& successor);
  void jump_to(const Block& target);
  const Block* next_block() const;
  void emit_rare_paths();

  // Calls.
  void emit_call(const Node& node);
  void call_through_interface();
  void emit_leaf_call(const Node& node);
  void emit_runtime_call(const Node& node);
  void finish_call(const Node& node);
  void call_runtime(RuntimeFunction function);
  void record(PcDescriptor descriptor);
  Label exit_for(const Node& node);
  SlowPath& slow_path(const Node& node, RuntimeFunction function);

  // Memory (memory_operations.cpp).
  struct AccessRegisters {
    Register base;
    Register index;
  };
  AccessRegisters use_address(const Node& node);
  Address address_of(const Node& node, AccessRegisters registers, Register scratch);
  void mark_null_check(std::optional<Label> exit);
  void emit_load(const Node& node);
  void emit_store(const Node& node);
  void emit_atomic(const Node& node);
  void emit_write_barrier(const Node& node, AccessRegisters registers);
  void emit_secondary_search(const Node& node);
  void emit_allocation(const Node& node);
  void emit_monitor_enter(const Node& node);
  void emit_monitor_exit(const Node& node);

  Graph& graph_;
  arch::Assembler& a_;
  CodeWriter& code_;
  RegisterAllocator registers_;

  const Block* block_ = nullptr;
  u32 block_start_ = 0;
  bool is_fallen_into_ = true;
  bool falls_through_ = true;
  const Node* young_object_ = nullptr;  // Nothing has been able to collect since it was allocated.
  std::vector<Label> labels_;
  std::vector<bool> is_bypassed_;

  std::vector<Exit> exits_;
  std::vector<SlowPath> slow_paths_;
  std::vector<std::pair<u32, Label>> handlers_;
  std::vector<std::pair<u32, Label>> null_checks_;
};

}  // namespace dewar::jit
