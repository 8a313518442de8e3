// What the graph builder must know of a method before its one forward pass: the basic blocks and an order for them,
// the loops, and which locals are live where.
#pragma once

#include <vector>

#include "classfile/bytecodes.h"
#include "object/member.h"

namespace dewar::jit {

class BytecodeFlow {
 public:
  struct Block {
    u32 start;
    u32 last;  // The bci of its final instruction.
    std::vector<u32> successors;
    u32 first_handler = 0;  // The successors from here on are exception handlers.
    u32 order = kUnreached;
    bool is_loop_header = false;
    bool is_irreducible = false;  // The loop can be entered other than through this header.
    float iterations = 1;         // For each entry, as profiled.
    std::vector<bool> assigned_in_loop;
  };

  static constexpr u32 kUnreached = ~0U;

  BytecodeFlow(MethodBody& body, u32 entry_bci);

  // Subroutines are left to the interpreter.
  bool is_supported() const { return !has_subroutines_; }

  // In reverse post-order, so that only the edges that close a loop go backward.
  std::span<const u32> order() const { return order_; }
  const Block& block(u32 index) const { return blocks_[index]; }
  size_t block_count() const { return blocks_.size(); }
  // kUnreached if no block starts there.
  u32 block_at(u32 bci) const { return block_at_[bci]; }

  // Before the instruction at `bci`.
  bool is_live(u32 bci, u32 local) const { return (live_[bci * words_ + local / 64] >> local % 64 & 1) != 0; }
  // How a local that is live at the start of a block will be read.
  BasicType type_of_live_local(u32 block, u32 local) const;

 private:
  void find_blocks(u32 entry_bci);
  void link_blocks();
  void order_blocks(u32 entry);
  void analyze_loop(u32 header, const std::vector<std::vector<u32>>& predecessors);
  void estimate_iterations(Block& header, const std::vector<bool>& in_loop) const;
  void find_live_locals();
  bool update_live_locals(const Block& block, std::span<u64> live, std::span<u64> in_handlers);

  MethodBody& body_;
  std::vector<Instruction> instructions_;
  std::vector<u32> instruction_at_;
  std::vector<Block> blocks_;
  std::vector<u32> block_at_;
  std::vector<u32> order_;
  std::vector<u64> live_;
  u32 words_;
  bool has_subroutines_ = false;
  bool has_loops_ = false;
};

}  // namespace dewar::jit
