// A slot holds a reference if it does on every path, so the pass keeps one bit for each slot and joins with "and".
//
// Subroutines are why that is not all: a local that a subroutine leaves alone may be a reference for one caller and not
// for another. So paths are joined only if they have the same return addresses in the same slots, their *context*, and
// an instruction has a map for each context that reaches it. Code without jsr has only the empty context.
#include "runtime/stack/reference_maps.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <vector>

#include "base/check.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/resolution.h"

namespace dewar {
namespace {

// Slots are numbered with the locals first, then the operands.
using Bits = std::vector<u32>;
constexpr u32 kBitsPerWord = 32;

struct ReturnAddress {
  auto operator<=>(const ReturnAddress&) const = default;

  u32 slot;
  u32 bci;
};
using Context = std::vector<ReturnAddress>;  // Sorted.

// What one slot holds: one of these, or else the bci of a return address.
using Value = i32;
constexpr Value kPrimitive = -1;
constexpr Value kReference = -2;

struct State {
  Value get(u32 slot) const {
    if ((bits[slot / kBitsPerWord] >> (slot % kBitsPerWord) & 1) != 0) return kReference;
    const auto address = std::ranges::find(context, slot, &ReturnAddress::slot);
    return address != context.end() ? static_cast<Value>(address->bci) : kPrimitive;
  }

  void set(u32 slot, Value value) {
    const u32 bit = 1U << (slot % kBitsPerWord);
    u32& word = bits[slot / kBitsPerWord];
    word = value == kReference ? word | bit : word & ~bit;
    if (!context.empty()) std::erase_if(context, [&](ReturnAddress address) { return address.slot == slot; });
    if (value < 0) return;
    const ReturnAddress address{slot, static_cast<u32>(value)};
    context.insert(std::ranges::lower_bound(context, address), address);
  }

  void push(Value value) { set(top++, value); }
  void push(BasicType type) {
    for (u32 count = slot_count(type); count > 0; count--) push(type == BasicType::Reference ? kReference : kPrimitive);
  }
  Value pop() {
    const Value value = get(--top);
    set(top, kPrimitive);
    return value;
  }
  void drop(u32 count) {
    for (; count > 0; count--) pop();
  }

  // Pops `count` slots, and pushes those that `order` names, with '0' for the deepest.
  void shuffle(u32 count, std::string_view order) {
    Value popped[4];
    while (count > 0) popped[--count] = pop();
    for (const char index : order) push(popped[index - '0']);
  }

  Bits bits;
  Context context;
  u32 top = 0;
};

void execute_member_access(State& state, Bytecode opcode, std::string_view descriptor) {
  using enum Bytecode;
  const bool is_call = in_range(opcode, invokevirtual, invokedynamic);
  const bool is_put = opcode == putfield || opcode == putstatic;
  const bool has_receiver =
      opcode != getstatic && opcode != putstatic && opcode != invokestatic && opcode != invokedynamic;
  const BasicType type = basic_type_of(is_call ? return_descriptor(descriptor) : descriptor);
  state.drop((is_call ? parameter_slots(descriptor) : 0) + (is_put ? slot_count(type) : 0) + (has_receiver ? 1 : 0));
  if (!is_put) state.push(type);
}

// The effect on slots; control flow is the caller's.
void execute(State& state, const Instruction& instruction, const ConstantPool& pool) {
  using enum Bytecode;
  const Bytecode opcode = instruction.opcode();
  if (instruction.is_store()) {
    for (u32 part = slot_count(instruction.local_type()); part > 0; part--)
      state.set(instruction.local() + part - 1, state.pop());
    return;
  }
  if (in_range(opcode, getstatic, invokedynamic))
    return execute_member_access(state, opcode, descriptor_at(pool, instruction.pool_index())->view());
  switch (opcode) {
    case ldc:
    case ldc_w:
    case ldc2_w: return state.push(constant_type_at(pool, instruction.pool_index()));
    case pop: return state.drop(1);
    case pop2: return state.drop(2);
    case dup: return state.shuffle(1, "00");
    case dup_x1: return state.shuffle(2, "101");
    case dup_x2: return state.shuffle(3, "2012");
    case dup2: return state.shuffle(2, "0101");
    case dup2_x1: return state.shuffle(3, "12012");
    case dup2_x2: return state.shuffle(4, "230123");
    case swap: return state.shuffle(2, "10");
    case jsr:
    case jsr_w: return state.push(static_cast<Value>(instruction.next_bci()));
    case ret: return state.set(instruction.local(), kPrimitive);
    case multianewarray: state.drop(instruction.dimensions()); return state.push(kReference);
    default: break;
  }
  const std::string_view effect = stack_effect_of(opcode);
  const size_t popped = effect.find(':');
  state.drop(popped);
  for (const char letter : effect.substr(popped + 1)) state.push(letter == 'A' ? kReference : kPrimitive);
}

template <typename Action>
void for_each_branch_target(const Instruction& instruction, Action action) {
  if (instruction.is_conditional_branch() || instruction.is_goto() || instruction.is_jsr())
    action(instruction.branch_target());
  if (!instruction.is_switch()) return;
  action(instruction.default_target());
  for (u32 index = 0; index < instruction.case_count(); index++) action(instruction.case_target(index));
}

// States are kept only where paths may join, so straight-line code of any length needs one.
class DataFlow {
 public:
  explicit DataFlow(const MethodBody& body) : body_(body), starts_block_(body.bytecode.size() + 1) {
    for (u32 bci = 0; bci < body.bytecode.size();) {
      const Instruction instruction(body.bytecode, bci);
      for_each_branch_target(instruction, [&](u32 target) { starts_block_[target] = true; });
      bci = instruction.next_bci();
    }
    for (const ExceptionHandler& handler : body.handlers)
      starts_block_[handler.start_bci] = starts_block_[handler.handler_bci] = true;
  }

  size_t word_count() const { return (body_.max_locals + body_.max_stack) / kBitsPerWord + 1; }

  // Calls `record(bci, state)` for the state before each reachable instruction, in each of its contexts.
  template <typename Record>
  void run(Record record) {
    if (body_.bytecode.empty()) return record(0, entry_state());
    flow_to(0, entry_state());
    while (!unsettled_.empty()) propagate(unsettled_.extract(unsettled_.begin()).value());
    for (const auto& [place, entry] : entries_) {
      State state = entry;
      walk_block(place.first, state, [&](const Instruction& instruction) { record(instruction.bci(), state); });
    }
  }

 private:
  using Place = std::pair<u32, Context>;

  State entry_state() const {
    State state{.bits = Bits(word_count())};
    if (!body_.method->access.is_static()) state.push(kReference);
    for (const std::string_view parameter : Parameters(body_.method->descriptor->view()))
      state.push(basic_type_of(parameter));
    state.top = body_.max_locals;
    return state;
  }

  void flow_to(u32 bci, const State& state) {
    const auto [entry, is_new] = entries_.try_emplace({bci, state.context}, state);
    bool changed = is_new;
    for (size_t index = 0; index < state.bits.size(); index++) {
      u32& word = entry->second.bits[index];
      changed |= (word & ~state.bits[index]) != 0;
      word &= state.bits[index];
    }
    if (changed) unsettled_.insert(entry->first);
  }

  void flow_to_handlers(u32 bci, const State& state) {
    for (const ExceptionHandler& handler : body_.handlers) {
      if (bci < handler.start_bci || bci >= handler.end_bci) continue;
      State caught = state;
      caught.drop(caught.top - body_.max_locals);
      caught.push(kReference);
      flow_to(handler.handler_bci, caught);
    }
  }

  // Calls `before` ahead of each instruction, and returns the last, which has been executed too.
  template <typename Before>
  Instruction walk_block(u32 bci, State& state, Before before) const {
    for (;;) {
      const Instruction instruction(body_.bytecode, bci);
      before(instruction);
      execute(state, instruction, *body_.pool);
      bci = instruction.next_bci();
      if (!instruction.falls_through() || instruction.is_conditional_branch() || starts_block_[bci]) return instruction;
    }
  }

  void propagate(const Place& place) {
    State state = entries_[place];
    bool locals_are_new = true;
    Value return_address = kPrimitive;
    const Instruction last = walk_block(place.first, state, [&](const Instruction& instruction) {
      if (locals_are_new) flow_to_handlers(instruction.bci(), state);
      locals_are_new = instruction.is_store();
      if (instruction.opcode() == Bytecode::ret) return_address = state.get(instruction.local());
    });
    for_each_branch_target(last, [&](u32 target) { flow_to(target, state); });
    if (last.falls_through()) flow_to(last.next_bci(), state);
    if (return_address >= 0) flow_to(return_address, state);
  }

  const MethodBody& body_;
  std::vector<bool> starts_block_;
  std::map<Place, State> entries_;
  std::set<Place> unsettled_;
};

// Equal runs of elements are stored once.
template <typename T>
class Pool {
 public:
  u32 offset_of(const std::vector<T>& run) {
    const auto [entry, is_new] = offsets_.try_emplace(run, elements.size());
    if (is_new) elements.insert(elements.end(), run.begin(), run.end());
    return entry->second;
  }

  std::vector<T> elements;

 private:
  std::map<std::vector<T>, u32> offsets_;
};

template <typename T>
std::span<const T> keep(const MethodBody& body, const std::vector<T>& elements) {
  if (elements.empty()) return {};
  T* copy = static_cast<T*>(allocate_metadata(*body.method->holder, elements.size() * sizeof(T)));
  std::ranges::copy(elements, copy);
  return {copy, elements.size()};
}

}  // namespace

class ReferenceMaps {
 public:
  explicit ReferenceMaps(const MethodBody& body) {
    DataFlow flow(body);
    word_count_ = flow.word_count();
    std::vector<Entry> entries;
    Pool<u32> words;
    std::map<Context, u16> numbers{{Context(), 0}};
    std::vector<std::span<const ReturnAddress>> contexts(1);
    flow.run([&](u32 bci, const State& state) {
      const auto [number, is_new] = numbers.try_emplace(state.context, contexts.size());
      if (is_new) contexts.push_back(keep(body, state.context));
      if (contexts.size() > kMaxContexts) fatal("%s nests too many subroutines", body.method->qualified_name().c_str());
      entries.push_back(
          {static_cast<u16>(bci), number->second, word_count_ == 1 ? state.bits[0] : words.offset_of(state.bits)});
    });
    if (contexts.size() > 1) std::ranges::sort(entries, {}, &Entry::bci);
    entries_ = keep(body, entries);
    words_ = keep(body, words.elements);
    contexts_ = keep(body, contexts);
  }

  // An unwritten local may happen to hold an old return address, so more than one context may fit the frame. The true
  // one is among them, and a slot that the code goes on to use is a reference in them all.
  template <typename SlotAt>
  void visit(u32 bci, SlotAt slot_at, RootVisitor& visitor) const {
    const auto candidates = std::ranges::equal_range(entries_, bci, {}, &Entry::bci);
    DEWAR_CHECK(!candidates.empty());
    const auto is_in_frame = [&](ReturnAddress address) {
      const Slot* slot = slot_at(address.slot);
      return slot == nullptr || slot->bits() == return_address_slot(address.bci).bits();
    };
    for (u32 index = 0; index < word_count_; index++) {
      u32 word = ~0U;
      bool fits = false;
      for (const Entry& entry : candidates) {
        if (!std::ranges::all_of(contexts_[entry.context], is_in_frame)) continue;
        word &= word_count_ == 1 ? entry.map : words_[entry.map + index];
        fits = true;
      }
      DEWAR_CHECK(fits);
      for (; word != 0; word &= word - 1) {
        if (Slot* slot = slot_at(index * kBitsPerWord + std::countr_zero(word))) visitor.visit(slot->ref_slot());
      }
    }
  }

 private:
  static constexpr size_t kMaxContexts = 0xffff;

  struct Entry {
    u16 bci;
    u16 context;
    u32 map;  // The bits themselves if they fit; else where they start in `words_`.
  };

  std::span<const Entry> entries_;  // By bci.
  std::span<const u32> words_;
  std::span<const std::span<const ReturnAddress>> contexts_;
  u32 word_count_;
};

void visit_interpreted_references(MethodBody& body, u32 bci, std::span<Slot> locals, std::span<Slot> operands,
                                  RootVisitor& visitor) {
  ReferenceMaps* maps = body.reference_maps.load(std::memory_order_acquire);
  if (maps == nullptr) {
    // Threads that race make equal maps.
    maps = new (allocate_metadata(*body.method->holder, sizeof(ReferenceMaps))) ReferenceMaps(body);
    body.reference_maps.store(maps, std::memory_order_release);
  }
  const auto slot_at = [&](u32 slot) -> Slot* {
    if (slot < body.max_locals) return slot < locals.size() ? &locals[slot] : nullptr;
    return slot - body.max_locals < operands.size() ? &operands[slot - body.max_locals] : nullptr;
  };
  maps->visit(body.bytecode.empty() ? 0 : bci, slot_at, visitor);
}

}  // namespace dewar
