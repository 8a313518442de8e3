#include "jit/build/bytecode_flow.h"

#include <algorithm>
#include <utility>

#include "interpreter/cells.h"

namespace dewar::jit {
namespace {

template <typename Visit>
void for_each_target(const Instruction& instruction, Visit visit) {
  if (instruction.is_conditional_branch() || instruction.is_goto()) visit(instruction.branch_target());
  if (!instruction.is_switch()) return;
  for (u32 index = 0; index < instruction.case_count(); ++index) visit(instruction.case_target(index));
  visit(instruction.default_target());
}

bool reads_local(const Instruction& instruction) {
  return instruction.is_load() || instruction.opcode() == Bytecode::iinc;
}

}  // namespace

BytecodeFlow::BytecodeFlow(MethodBody& body, u32 entry_bci) : body_(body), words_(body.max_locals / 64 + 1) {
  find_blocks(entry_bci);
  if (has_subroutines_) return;
  link_blocks();
  order_blocks(block_at_[entry_bci]);
  if (has_loops_) {
    std::vector<std::vector<u32>> predecessors(blocks_.size());
    for (const u32 index : order_)
      for (const u32 successor : blocks_[index].successors) predecessors[successor].push_back(index);
    for (const u32 index : order_)
      if (blocks_[index].is_loop_header) analyze_loop(index, predecessors);
  }
  find_live_locals();
  if (op_of(cells_of(body)) == Op::finish_construction) live_[0] |= 1;  // It reads the receiver.
}

void BytecodeFlow::find_blocks(u32 entry_bci) {
  const u32 length = body_.bytecode.size();
  block_at_.assign(length + 1, kUnreached);
  instruction_at_.resize(length);
  instructions_.reserve(length);
  const auto start_block = [this](u32 bci) { block_at_[bci] = 0; };
  start_block(0);
  start_block(entry_bci);
  for (u32 bci = 0; bci < length; bci = instructions_.back().next_bci()) {
    instruction_at_[bci] = instructions_.size();
    const Instruction& instruction = instructions_.emplace_back(body_.bytecode, bci);
    has_subroutines_ |= instruction.is_jsr();
    for_each_target(instruction, start_block);
    if (instruction.is_conditional_branch() || !instruction.falls_through()) start_block(instruction.next_bci());
  }
  // All of a block's instructions have the same handlers.
  for (const ExceptionHandler& handler : body_.handlers)
    for (const u32 bci : {handler.start_bci, handler.end_bci, handler.handler_bci}) start_block(bci);
  for (const Instruction& instruction : instructions_) {
    if (block_at_[instruction.bci()] != kUnreached) {
      block_at_[instruction.bci()] = blocks_.size();
      blocks_.push_back({instruction.bci()});
    }
    blocks_.back().last = instruction.bci();
  }
}

void BytecodeFlow::link_blocks() {
  for (Block& block : blocks_) {
    const Instruction& last = instructions_[instruction_at_[block.last]];
    for_each_target(last, [&](u32 bci) { block.successors.push_back(block_at_[bci]); });
    if (last.falls_through() && last.next_bci() < body_.bytecode.size())
      block.successors.push_back(block_at_[last.next_bci()]);
    block.first_handler = block.successors.size();
    for (const ExceptionHandler& handler : body_.handlers) {
      if (handler.start_bci <= block.start && block.start < handler.end_bci)
        block.successors.push_back(block_at_[handler.handler_bci]);
    }
  }
}

void BytecodeFlow::order_blocks(u32 entry) {
  constexpr u32 kOnStack = kUnreached - 1;
  std::vector<std::pair<u32, u32>> stack{{entry, 0}};
  blocks_[entry].order = kOnStack;
  while (!stack.empty()) {
    auto& [index, next] = stack.back();
    if (next == blocks_[index].successors.size()) {
      blocks_[index].order = 0;
      order_.push_back(index);
      stack.pop_back();
      continue;
    }
    const u32 successor = blocks_[index].successors[next++];
    if (blocks_[successor].order == kOnStack) {
      blocks_[successor].is_loop_header = has_loops_ = true;
    } else if (blocks_[successor].order == kUnreached) {
      blocks_[successor].order = kOnStack;
      stack.emplace_back(successor, 0);
    }
  }
  std::ranges::reverse(order_);
  for (u32 position = 0; position < order_.size(); ++position) blocks_[order_[position]].order = position;
}

void BytecodeFlow::analyze_loop(u32 header_index, const std::vector<std::vector<u32>>& predecessors) {
  Block& header = blocks_[header_index];
  std::vector<bool> in_loop(blocks_.size());
  std::vector<u32> members{header_index};
  in_loop[header_index] = true;
  for (size_t next = 0; next < members.size(); ++next) {
    for (const u32 predecessor : predecessors[members[next]]) {
      if (blocks_[predecessor].order < header.order) {
        header.is_irreducible |= next != 0;
      } else if (!in_loop[predecessor]) {
        in_loop[predecessor] = true;
        members.push_back(predecessor);
      }
    }
  }
  header.assigned_in_loop.assign(body_.max_locals, header.is_irreducible);
  for (const u32 member : members) {
    for (u32 index = instruction_at_[blocks_[member].start]; index <= instruction_at_[blocks_[member].last]; ++index) {
      const Instruction& instruction = instructions_[index];
      if (instruction.is_store() || instruction.opcode() == Bytecode::iinc)
        header.assigned_in_loop[instruction.local()] = true;
    }
  }
  estimate_iterations(header, in_loop);
}

// The first branch in a loop runs about once an iteration, and each entry ends in one exit.
void BytecodeFlow::estimate_iterations(Block& header, const std::vector<bool>& in_loop) const {
  Cell* cells = cells_of(body_);
  float iterations = 0;
  float exits = 0;
  for (const u32 index : order_) {
    if (!in_loop[index]) continue;
    const Block& block = blocks_[index];
    const Instruction& last = instructions_[instruction_at_[block.last]];
    if (!last.is_conditional_branch() && !last.is_switch()) continue;
    float total = 0;
    for (u32 edge = 0; edge < block.first_handler; ++edge) {
      Cell* pc = cells + block.last;
      const auto count =
          static_cast<float>(last.is_switch() ? switch_cases(pc)[edge].count : pc[kTakenCell + edge].count);
      total += count;
      if (!in_loop[block.successors[edge]]) exits += count;
    }
    if (iterations == 0) iterations = total;
  }
  header.iterations = std::max(1.0F, iterations / std::max(exits, 1.0F));
}

void BytecodeFlow::find_live_locals() {
  live_.resize(body_.bytecode.size() * words_);
  std::vector<u64> scratch(2 * words_);
  bool changed = false;
  do {
    changed = false;
    for (size_t position = order_.size(); position-- > 0;)
      changed |= update_live_locals(blocks_[order_[position]], {scratch.data(), words_}, {&scratch[words_], words_});
  } while (changed && has_loops_);
}

bool BytecodeFlow::update_live_locals(const Block& block, std::span<u64> live, std::span<u64> in_handlers) {
  std::ranges::fill(live, 0);
  std::ranges::fill(in_handlers, 0);
  for (u32 edge = 0; edge < block.successors.size(); ++edge) {
    for (u32 word = 0; word < words_; ++word)
      (edge < block.first_handler ? live : in_handlers)[word] |=
          live_[blocks_[block.successors[edge]].start * words_ + word];
  }
  bool changed = false;
  for (u32 index = instruction_at_[block.last] + 1; index-- > instruction_at_[block.start];) {
    const Instruction& instruction = instructions_[index];
    const u64 bit = u64{1} << instruction.local() % 64;
    if (instruction.is_store()) live[instruction.local() / 64] &= ~bit;
    if (reads_local(instruction)) live[instruction.local() / 64] |= bit;
    for (u32 word = 0; word < words_; ++word) {
      const u64 bits = live[word] | in_handlers[word];
      changed |= std::exchange(live_[instruction.bci() * words_ + word], bits) != bits;
    }
  }
  return changed;
}

BasicType BytecodeFlow::type_of_live_local(u32 start, u32 local) const {
  std::vector<bool> seen(blocks_.size());
  for (std::vector<u32> work{start}; !work.empty();) {
    const Block& block = blocks_[work.back()];
    work.pop_back();
    u32 first_edge = 0;
    for (u32 index = instruction_at_[block.start]; index <= instruction_at_[block.last]; ++index) {
      const Instruction& instruction = instructions_[index];
      if (instruction.local() != local) continue;
      if (reads_local(instruction)) return instruction.is_load() ? instruction.local_type() : BasicType::Int;
      if (!instruction.is_store()) continue;
      first_edge = block.first_handler;
      break;
    }
    for (u32 edge = first_edge; edge < block.successors.size(); ++edge) {
      const u32 successor = block.successors[edge];
      if (!seen[successor] && is_live(blocks_[successor].start, local)) work.push_back(successor);
      seen[successor] = true;
    }
  }
  return BasicType::Void;
}

}  // namespace dewar::jit
