// Where each value is needed. A position is a node's id, in the order that the blocks are laid out.
#pragma once

#include "jit/ir/graph.h"

namespace dewar::jit {

class Liveness {
 public:
  // The last use of `value` on the paths through a block.
  struct Death {
    u32 position;
    const Node* value;
    bool is_early;  // It is only an input there, and not part of the node's state.
  };

  static constexpr u32 kNever = ~0U;

  explicit Liveness(Graph& graph);

  // A block's own phis are not live into it.
  bool is_live_into(const Block& block, const Node& value) const {
    return (live_in_[block.id * words_ + value.id / 64] >> value.id % 64 & 1) != 0;
  }

  // Latest first.
  void find_deaths(const Block& block, std::vector<Death>& deaths);

  // The first position from `position` on where the value is an input, or kNever. A frame state can use it anywhere.
  u32 next_use(const Node& value, u32 position) const;

 private:
  using Bits = std::span<u64>;

  void find_live_out(const Block& block, Bits live) const;
  template <typename OnDeath>
  void scan_backward(const Block& block, Bits live, OnDeath on_death);
  void index_uses();

  Graph& graph_;
  u32 words_;
  std::vector<u64> live_in_;
  std::vector<u64> scratch_;
  std::vector<u32> first_use_;
  std::vector<u32> uses_;
};

}  // namespace dewar::jit
