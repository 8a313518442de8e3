// Which instruction pushed each operand, for saying where a null came from.
//
// One pass in the order of the code reaches everything in a compiler's output, and does not go round loops again.
// That is HotSpot's precision too, which its messages show.
#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "classfile/bytecodes.h"
#include "object/member.h"

namespace dewar {

class OperandSources {
 public:
  explicit OperandSources(const MethodBody& body);

  // Of the slot with `depth` others above it, before the instruction at `bci`. Empty if paths disagree.
  std::optional<Instruction> source_of(u32 bci, u32 depth) const;
  // Whether the local may no longer hold the method's argument there. `bci` has a known source.
  bool is_overwritten(u32 bci, u32 local) const { return local >= kTrackedLocals || states_[bci]->stored[local]; }

 private:
  static constexpr u32 kTrackedLocals = 64;
  static constexpr u16 kUnknown = 0xffff;
  // Beyond this many slots in all states together, a message is not worth its memory.
  static constexpr size_t kSlotBudget = 1'000'000;

  struct State {
    std::vector<u16> sources;
    std::bitset<kTrackedLocals> stored;
  };

  void step(const Instruction& instruction, State state);
  void apply(const Instruction& instruction, std::vector<u16>& sources) const;
  void flow_to(u32 bci, const State& state);

  const MethodBody& body_;
  std::vector<std::optional<State>> states_;
  size_t states_reached_ = 0;
  size_t slots_used_ = 0;
};

}  // namespace dewar
