// A switch becomes tests for its dominant cases, and then jump tables or a binary search for the others that have run.
#include <map>

#include "jit/build/method_builder.h"

namespace dewar::jit {
namespace {

constexpr float kDominantShare = 0.4F;
constexpr size_t kSmallestTable = 4;
constexpr i64 kMostEntriesPerCase = 16;
constexpr i64 kLargestTable = 4096;

struct Case {
  i32 key;
  u32 target;  // A bci, or kNeverTaken.
  float weight;
};

constexpr u32 kNeverTaken = ~0U;

class SwitchLowering {
 public:
  SwitchLowering(Emitter& emit, Node* value, Case otherwise) : emit_(emit), value_(value), otherwise_(otherwise) {}

  void lower(std::vector<Case> cases) {
    while (!cases.empty()) {
      const auto hottest = std::ranges::max_element(cases, {}, &Case::weight);
      if (hottest->weight < kDominantShare * weight_of(cases) && cases.size() >= kSmallestTable) return search(cases);
      leave_if({Condition::Equal, value_, emit_.i32_constant(hottest->key)}, hottest->weight / weight_of(cases),
               hottest->target);
      cases.erase(hottest);
    }
    leave(otherwise_.target);
  }

  // The positions that go to each target.
  std::map<u32, std::vector<Position>> exits;

 private:
  float weight_of(std::span<const Case> cases) const {
    float weight = otherwise_.weight;
    for (const Case& each : cases) weight += each.weight;
    return weight;
  }

  void leave(u32 target) {
    if (emit_.is_reachable()) exits[target].push_back(emit_.here);
    emit_.here.block = nullptr;
  }

  void leave_if(Test test, float probability, u32 target) {
    const Position rest = emit_.split(test, probability);
    leave(target);
    emit_.here = rest;
  }

  void search(std::span<const Case> cases) {
    const i64 span = i64{cases.back().key} - cases.front().key + 1;
    if (span <= std::min(kLargestTable, kMostEntriesPerCase * std::ssize(cases))) return table(cases, span);
    const std::span<const Case> low = cases.first(cases.size() / 2);
    const std::span<const Case> high = cases.subspan(low.size());
    const Position rest = emit_.split({Condition::Less, value_, emit_.i32_constant(high[0].key)},
                                      weight_of(low) / (weight_of(low) + weight_of(high)));
    lower({low.begin(), low.end()});
    emit_.here = rest;
    lower({high.begin(), high.end()});
  }

  void table(std::span<const Case> cases, i64 span) {
    const float total = weight_of(cases);
    Node* index = emit_.binary(BinaryOp::Sub, value_, cases[0].key);
    leave_if({Condition::AboveEqual, index, emit_.i32_constant(static_cast<i32>(span))}, otherwise_.weight / total / 2,
             otherwise_.target);
    Block* from = emit_.finish({.op = Op::Switch}, {index});
    if (from == nullptr) return;
    std::vector<Case> successors;
    const auto successor_for = [&](const Case& each) {
      auto found = std::ranges::find(successors, each.target, &Case::target);
      if (found == successors.end()) found = successors.insert(found, {0, each.target, 0});
      found->weight += each.weight;
      return static_cast<u16>(found - successors.begin());
    };
    from->table = emit_.graph.arena.make_array<u16>(span);
    if (span > std::ssize(cases)) std::ranges::fill(from->table, successor_for(otherwise_));
    for (const Case& each : cases) from->table[each.key - cases[0].key] = successor_for(each);
    for (const Case& each : successors) exits[each.target].push_back(emit_.successor(from, each.weight / total));
  }

  Emitter& emit_;
  Node* value_;
  Case otherwise_;
};

}  // namespace

void MethodBuilder::build_switch() {
  Node* value = pop();
  const std::span<SwitchCase> profile = switch_cases(cell());
  const auto target_of = [this](const SwitchCase& each) { return static_cast<u32>(bci_ + each.distance); };
  if (value->op == Op::Constant)
    return jump_to(target_of(*std::ranges::find(profile.data(), &profile.back(), value->value, &SwitchCase::key)));

  // A case that has not run is kept if another that has shares its target.
  std::map<u32, bool> has_run;
  for (const SwitchCase& each : profile) has_run[target_of(each)] |= each.count != 0 || !context_.speculates;
  const auto case_for = [&](const SwitchCase& each) {
    constexpr float kDoubt = 0.01F;
    return Case{each.key, has_run[target_of(each)] ? target_of(each) : kNeverTaken,
                static_cast<float>(each.count) + kDoubt};
  };
  Case otherwise = case_for(profile.back());
  std::vector<Case> cases;
  for (const SwitchCase& each : profile.first(profile.size() - 1)) {
    const Case candidate = case_for(each);
    candidate.target != otherwise.target ? cases.push_back(candidate)
                                         : static_cast<void>(otherwise.weight += candidate.weight);
  }

  SwitchLowering lowering(emit_, value, otherwise);
  lowering.lower(std::move(cases));
  for (const auto& [target, positions] : lowering.exits) {
    for (const Position& position : positions) {
      emit_.here = position;
      target == kNeverTaken ? emit_.deoptimize(Trap::Unreached, state_before()) : jump_to(target);
    }
  }
}

}  // namespace dewar::jit
