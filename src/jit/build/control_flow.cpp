// Paths through a method: blocks, merges, loops, branches and returns.
#include "jit/build/method_builder.h"
#include "runtime/threads/thread.h"

namespace dewar::jit {
namespace {

constexpr u32 kMostDuplicatedInstructions = 5;

bool only_moves_a_value(const Instruction& instruction) {
  return instruction.is_load() || instruction.is_store() || instruction.opcode() <= Bytecode::sipush ||
         instruction.opcode() == Bytecode::dup;
}

Class* common_class(Class* first, Class* second) {
  while (first != nullptr && second != nullptr && !second->is_subtype_of(*first)) first = first->super;
  return second != nullptr ? first : nullptr;
}

Location argument_location(u32 slot) {
  const size_t offset = offsetof(Thread, execution.arguments) + slot * sizeof(Slot);
  return {Access::Space::Thread, nullptr, static_cast<i32>(offset), kAnyAlias};
}

}  // namespace

const BytecodeFlow& BuildContext::flow_of(MethodBody& body) {
  std::unique_ptr<BytecodeFlow>& flow = flows[&body];
  if (flow == nullptr) flow = std::make_unique<BytecodeFlow>(body, 0);
  return *flow;
}

MethodBuilder::MethodBuilder(BuildContext& context, MethodBody& body, const BytecodeFlow& flow, MethodBuilder* caller)
    : context_(context),
      emit_(context.emit),
      body_(body),
      flow_(flow),
      cells_(cells_of(body)),
      caller_(caller),
      inlining_depth_(
          caller != nullptr ? caller->inlining_depth_ + (body.method->hints.has(Hints::kForceInline) ? 0 : 1) : 0),
      values_(emit_.graph.arena.make_array<Node*>(body.max_locals + body.max_stack + 2)),
      instruction_(body.bytecode, 0),
      targets_(flow.block_count()) {
  context.bytecode_size += body.bytecode.size();
  emit_.runtime.depend_on(*body.method->holder);
}

void MethodBuilder::fail(const char* reason) {
  context_.failure = reason;
  emit_.finish({.op = Op::Unreachable});
}

void MethodBuilder::build_root() {
  const Method& method = *body_.method;
  std::vector<std::pair<BasicType, std::string_view>> parameters;
  if (!method.access.is_static()) parameters.emplace_back(BasicType::Reference, "");
  for (const std::string_view descriptor : Parameters(method.descriptor->view()))
    parameters.emplace_back(basic_type_of(descriptor), descriptor);

  std::vector<Node*> arguments;
  for (const auto& [basic_type, descriptor] : parameters) {
    const Type type = type_of(basic_type);
    const u32 slot = arguments.size();
    const BasicType carrier = type == Type::Ref ? basic_type : slot_count(type) == 2 ? BasicType::Long : BasicType::Int;
    Node* argument = slot < std::size(arch::kArgumentRegisters)
                         ? emit_.append({.op = Op::Parameter, .type = type_of(carrier), .value = slot}, {})
                         : emit_.load(carrier, argument_location(slot));
    if (descriptor.empty()) {
      argument->object = {method.holder->is_interface() ? nullptr : method.holder, false, true};
    } else {
      Emitter::declare(argument, *method.holder, descriptor);
    }
    arguments.push_back(argument);
    if (slot_count(type) == 2) arguments.push_back(nullptr);
  }
  for (u32 slot = 0; const auto& [basic_type, descriptor] : parameters) {
    local(slot) = arguments[slot] = emit_.bitcast(type_of(basic_type), arguments[slot]);
    slot += slot_count(basic_type);
  }
  emit_.append({.op = Op::CheckStack, .state = state_before()}, {});
  enter_method(arguments);
}

// The interpreter passes the address of its locals, and its lock.
void MethodBuilder::build_from_loop(u32 bci) {
  Node* locals = emit_.append({.op = Op::Parameter, .type = Type::I64, .value = 0}, {});
  if (body_.method->access.is_synchronized())
    lock_ = emit_.append({.op = Op::Parameter, .type = Type::Ref, .value = 1}, {});
  for (u32 index = 0; index < body_.max_locals; ++index) {
    const BasicType type =
        flow_.is_live(bci, index) ? flow_.type_of_live_local(flow_.block_at(bci), index) : BasicType::Void;
    if (type != BasicType::Void)
      local(index) =
          emit_.load(type, {Access::Space::Native, locals, static_cast<i32>(index * sizeof(Slot)), kAnyAlias});
  }
  build_blocks(bci);
}

void MethodBuilder::enter_method(Arguments arguments) {
  std::ranges::copy(arguments, values_.begin());
  bci_ = 0;
  state_before_ = nullptr;
  const Method& method = *body_.method;
  if (method.access.is_synchronized()) {
    lock_ = method.access.is_static() ? emit_.object(method.holder->mirror()) : arguments[0];
    enter_monitor(lock_, state_before());
  }
  build_blocks(0);
}

void MethodBuilder::build_blocks(u32 entry_bci) {
  entry_block_ = emit_.here.block;
  jump_to(entry_bci);
  for (const u32 index : flow_.order()) {
    if (context_.failure != nullptr) return;
    build_block(index);
  }
}

void MethodBuilder::build_block(u32 index) {
  const BytecodeFlow::Block& block = flow_.block(index);
  Target& target = targets_[index];
  target.is_built = true;
  if (target.arrivals.empty()) return;
  deferred_.swap(target.arrivals);
  if (block.is_loop_header) start_loop(index);

  build_from(block.start, block.last);
}

// Whether the rest of the block is worth running once for each deferred path, because that may decide its branch.
bool MethodBuilder::should_duplicate(u32 bci, u32 last) const {
  const Instruction end(body_.bytecode, last);
  if (end.is_goto() || end.is_return()) return bci == last && lock_ == nullptr;
  if (!end.is_conditional_branch()) return false;
  std::optional<u32> tested;
  for (u32 count = 0; bci != last; ++count) {
    const Instruction instruction(body_.bytecode, bci);
    if (count == kMostDuplicatedInstructions || !only_moves_a_value(instruction)) return false;
    if (count == 0 && instruction.is_load()) tested = instruction.local();
    bci = instruction.next_bci();
  }
  const auto value_in = [&](const Path& path) { return tested ? path.values[*tested] : path.values.back(); };
  if (!tested && deferred_[0].values.size() == body_.max_locals) return false;
  return std::ranges::any_of(deferred_, [&](const Path& path) {
    const Node* value = value_in(path);
    return value != nullptr && value->is_blockless() && value != value_in(deferred_[&path == deferred_.data() ? 1 : 0]);
  });
}

void MethodBuilder::build_from(u32 start, u32 last) {
  for (u32 bci = start; bci <= last; bci = next_bci_) {
    if (!deferred_.empty()) {
      defer(deferred_);
      if (deferred_.size() > 1 && should_duplicate(bci, last)) {
        for (const Path& path : std::exchange(deferred_, {})) {
          resume(path);
          build_from(bci, last);
        }
        return;
      }
      merge(deferred_, bci);
    }
    if (!emit_.is_reachable()) return;
    if (emit_.is_exhausted()) return fail("too large");
    instruction_ = Instruction(body_.bytecode, bci);
    bci_ = static_cast<i32>(bci);
    next_bci_ = instruction_.next_bci();
    depth_before_ = depth_;
    state_before_ = nullptr;
    build_instruction();
  }
  jump_to(next_bci_);
  for (const Path& path : std::exchange(deferred_, {})) {
    resume(path);
    jump_to(next_bci_);
  }
}

void MethodBuilder::start_loop(u32 index) {
  const BytecodeFlow::Block& block = flow_.block(index);
  merge(deferred_, block.start);
  emit_.graph.has_rough_dominators |= block.is_irreducible;
  emit_.start_loop(block.is_irreducible ? entry_block_ : emit_.here.block, block.iterations);
  for (u32 slot = 0; slot < body_.max_locals + depth_; ++slot) {
    Node*& value = values_[slot];
    const bool is_local = slot < body_.max_locals;
    if (is_local && !flow_.is_live(block.start, slot)) value = nullptr;
    if (value != nullptr && (!is_local || block.assigned_in_loop[slot])) value = emit_.phi({&value, 1});
  }
  targets_[index].loop_header = emit_.here.block;
  targets_[index].loop_values = path_at(emit_.here).values;
  bci_ = static_cast<i32>(block.start);
  emit_.append({.op = Op::Poll, .state = capture(Resumption::Repeat, depth_)}, {});
}

void MethodBuilder::close_loop(Target& target) {
  // Only a loop with several entries can have been passed over.
  if (target.loop_header == nullptr) return fail("irreducible loop");
  for (u32 slot = 0; slot < target.loop_values.size(); ++slot) {
    Node* phi = target.loop_values[slot];
    if (phi == nullptr || phi->block != target.loop_header) continue;
    if (values_[slot] == nullptr || values_[slot]->type != phi->type) return fail("inconsistent types");
    const std::span<Node*> inputs = emit_.graph.arena.make_array<Node*>(phi->inputs.size() + 1);
    std::ranges::copy(phi->inputs, inputs.begin());
    inputs.back() = values_[slot];
    phi->inputs = inputs;
  }
  Graph::link(emit_.finish({.op = Op::Goto}), target.loop_header);
}

void MethodBuilder::jump_to(u32 bci) {
  if (!emit_.is_reachable()) return;
  if (bci >= body_.bytecode.size()) return fail("falls off its end");
  Target& target = targets_[flow_.block_at(bci)];
  target.is_built ? close_loop(target) : defer(target.arrivals);
}

MethodBuilder::Path MethodBuilder::path_at(const Position& position) {
  return {position, emit_.graph.arena.copy(values_.first(body_.max_locals + depth_))};
}

void MethodBuilder::defer(Paths& paths) {
  if (!emit_.is_reachable()) return;
  paths.push_back(path_at(emit_.here));
  emit_.here.block = nullptr;
}

// Ends the current path through the instruction. The operands are left as they were, for its other paths.
void MethodBuilder::defer_with(Node* result) {
  if (result == nullptr || result->type == Type::Void) return defer(deferred_);
  Node** top = stack_top();
  const std::array overwritten{top[0], top[1]};
  push(result);
  defer(deferred_);
  pop(result->type);
  std::ranges::copy(overwritten, top);
}

void MethodBuilder::resume(const Path& path) {
  emit_.here = path.position;
  std::ranges::copy(path.values, values_.begin());
  depth_ = path.values.size() - body_.max_locals;
}

void MethodBuilder::merge(Paths& paths, u32 bci) {
  resume(paths[0]);
  if (paths.size() > 1) {
    std::vector<Position> positions;
    for (const Path& path : paths) positions.push_back(path.position);
    emit_.merge(positions);
    std::vector<Node*> column(paths.size());
    for (u32 slot = 0; slot < body_.max_locals + depth_; ++slot) {
      for (size_t index = 0; index < paths.size(); ++index) column[index] = paths[index].values[slot];
      values_[slot] = slot >= body_.max_locals || flow_.is_live(bci, slot) ? merge_values(column) : nullptr;
    }
  }
  paths.clear();
}

Node* MethodBuilder::merge_values(std::span<Node* const> values) {
  Node* first = values[0];
  if (std::ranges::all_of(values, [first](const Node* value) { return value == first; })) return first;
  if (std::ranges::any_of(values,
                          [first](const Node* value) { return !value || !first || value->type != first->type; }))
    return nullptr;
  Node* phi = emit_.phi(values);
  phi->range = first->range;
  std::optional<ObjectType> common;
  bool non_null = true;
  for (size_t index = 0; index < values.size(); ++index) {
    Node* value = values[index];
    phi->range = {std::min(phi->range.min, value->range.min), std::max(phi->range.max, value->range.max)};
    if (phi->type != Type::Ref) continue;
    const ObjectType known = emit_.type_at(value, phi->block->predecessors[index]);
    non_null &= known.is_non_null;
    if (value->is_constant(0)) continue;
    if (!common) common = known;
    common = {common_class(common->type, known.type), common->is_exact && known.is_exact && common->type == known.type};
  }
  if (common) phi->object = {common->type, common->is_exact, non_null};
  return phi;
}

void MethodBuilder::branch(Test test, u32 branch_bci) {
  const Instruction instruction(body_.bytecode, branch_bci);
  const auto taken = static_cast<float>(cells_[branch_bci + kTakenCell].count);
  const auto not_taken = static_cast<float>(cells_[branch_bci + kNotTakenCell].count);
  if (const std::optional<bool> outcome = emit_.decide(test))
    return jump_to(*outcome ? instruction.branch_target() : instruction.next_bci());
  if (context_.speculates && (taken == 0 || not_taken == 0) && taken != not_taken) {
    emit_.guard(taken != 0 ? test : test.negated(), Trap::Unreached, state_before());
    return jump_to(taken != 0 ? instruction.branch_target() : instruction.next_bci());
  }
  constexpr float kDoubt = 0.01F;
  const Position otherwise = emit_.split(test, (taken + kDoubt) / (taken + not_taken + 2 * kDoubt));
  jump_to(instruction.branch_target());
  emit_.here = otherwise;
  jump_to(instruction.next_bci());
}

void MethodBuilder::build_return() {
  if (op_of(cell()) == dewar::Op::finish_construction) register_finalizer();
  const BasicType type = body_.method->return_type;
  Node* value = type != BasicType::Void ? emit_.narrow(type, pop(type_of(type))) : nullptr;
  if (lock_ != nullptr) exit_monitor(lock_, state_before());
  if (caller_ != nullptr) {
    if (emit_.is_reachable()) returns_.push_back({emit_.here, value});
    emit_.here.block = nullptr;
  } else if (value != nullptr) {
    emit_.finish({.op = Op::Return}, {value});
  } else {
    emit_.finish({.op = Op::Return});
  }
}

FrameState* MethodBuilder::capture(Resumption resumption, u32 depth) {
  Arena& arena = emit_.graph.arena;
  const std::span<Node*> values = arena.make_array<Node*>(1 + body_.max_locals + depth);
  values[0] = lock_;
  for (u32 slot = 0; slot < body_.max_locals + depth; ++slot) {
    if (slot >= body_.max_locals || bci_ == kEntryBci || flow_.is_live(bci_, slot)) values[1 + slot] = values_[slot];
  }
  return arena.make<FrameState>(caller_state_, &body_, bci_, resumption, values);
}

FrameState* MethodBuilder::state_before() {
  if (state_before_ == nullptr) state_before_ = capture(Resumption::Repeat, depth_before_);
  return state_before_;
}

void MethodBuilder::push(Node* value) {
  *stack_top() = value;
  ++depth_;
  if (slot_count(value->type) == 2) {
    *stack_top() = nullptr;
    ++depth_;
  }
}

Node* MethodBuilder::pop(Type type) {
  depth_ -= slot_count(type);
  return *stack_top();
}

}  // namespace dewar::jit
