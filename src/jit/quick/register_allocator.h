// Allocates registers in the same forward walk that emits the code.
//
// At each point a live value is in a register, a stack slot or both. It is stored only when its register is needed,
// and the register given up is the one whose value is used furthest ahead. The first jump to a block fixes where its
// values are, and later ones move theirs to match; as likely blocks come first, the moves fall on unlikely paths.
// Constants have no place: they are made again where they are used.
#pragma once

#include <array>

#include "arch/assembler.h"
#include "jit/code_writer.h"
#include "jit/quick/liveness.h"

namespace dewar::jit {

using arch::Address;
using arch::Operand;
using arch::Register;

class RegisterAllocator : Pinned {
 public:
  RegisterAllocator(Graph& graph, arch::Assembler& assembler, CodeWriter& code);

  void begin_block(const Block& block);
  void begin_node(const Node& node) { position_ = node.id; }
  void end_node();

  // A register stays with its value until release_inputs or the end of the node.
  Register use(const Node* value);
  // An immediate if it can be, and otherwise a register.
  Operand use_or_immediate(const Node* value);
  // Memory too, if that is where the value is.
  Operand use_anywhere(const Node* value);
  // Lets the result have the register of an input that is not needed again.
  void release_inputs();
  Register define(const Node& node, Register preferred = {});
  void define_in(const Node& node, Register reg) { assign(node, reg); }
  bool is_used(const Node& node) const;

  // Where the values of the node's state are now. With a map of all live references, if objects may move.
  PcDescriptor describe(const Node& node, bool objects_may_move);

  // Moves values into fixed registers for a call, having saved whatever is needed later and is not in `preserved`.
  struct Argument {
    const Node* value;
    Register reg;
  };
  void prepare_call(std::span<const Argument> arguments, u64 preserved);
  // Uses only the temporaries.
  void store_to(Address address, const Node* value);

  // Passes the current places on to a successor that has no other predecessor.
  void branch_to(const Block& successor);
  // Emits the moves for the jump that ends `from`.
  void jump_from(const Block& from);
  // For a successor that holds only a jump: whether that needs no moves, and so need not be emitted.
  bool can_bypass(const Block& empty);

  u32 slot_count() const { return slot_holders_.size(); }

 private:
  static constexpr u16 kNoSlot = 0xffff;

  struct Place {
    Register reg;
    u16 slot = kNoSlot;
  };
  struct Placed {
    const Node* value;
    Place place;
  };
  using Placement = std::vector<Placed>;

  // One of a set that happen at once. A location is a register's code, or a slot's number above those.
  struct Move {
    u32 to;
    u32 from;
    const Node* constant;
  };
  static constexpr u32 kFirstSlotLocation = arch::kRegisterCount;

  static u64 registers_for(const Node& value) {
    return is_floating(value.type) ? arch::kAllocatableFloat : arch::kAllocatableGeneral;
  }
  static Address address_of(u32 slot) { return {arch::kStackPointer, stack_slot_offset(slot)}; }

  void assign(const Node& value, Register reg);
  void free_register(Register reg);
  void forget(const Node& value);
  Register take_register(const Node& value, Register preferred);
  u32 distance_to_use(const Node& value) const;
  u16 free_slot_for(const Node& value);
  void save(const Node& value);
  void evict(Register reg);
  void materialize(Register reg, const Node& constant);
  template <typename Visit>
  void for_each_dying(Visit visit) const;

  // Edges (edge_moves.cpp).
  Placement placement_of_live_values(const Block& target) const;
  void prepare_for_loop(const Loop& loop);
  void place_phis(const Block& from, Placement& placement);
  void plan_moves(const Block& from, const Placement& placement);
  void plan_move(u32 to, const Node& value);
  void commit(const Block& target, Placement&& placement);
  void emit_moves();
  void emit_move(const Move& move);

  arch::Assembler& assembler_;
  CodeWriter& code_;
  Liveness liveness_;
  const Block* block_ = nullptr;
  u32 position_ = 0;
  std::vector<Liveness::Death> deaths_;

  std::vector<Place> places_;  // By the value's id.
  std::vector<Place> hints_;   // Likewise: the register that would save a move, and the slot that it had last.
  std::array<const Node*, arch::kRegisterCount> register_holders_{};
  std::vector<const Node*> slot_holders_;
  std::vector<const Node*> last_slot_holders_;
  u64 occupied_ = 0;
  u64 pinned_ = 0;

  std::vector<std::optional<Placement>> entry_placements_;
  std::vector<Move> moves_;
  std::vector<u32> reference_words_;
};

}  // namespace dewar::jit
