#include "jit/quick/code_generator.h"

#include "base/check.h"
#include "jit/quick/back_end.h"

namespace dewar::jit {
namespace {

using arch::kSecondTemporary;
using arch::kTemporary;

// The stack is checked after the frame is made, so a frame must fit well within the reserve.
constexpr u32 kMaxFrameSize = 16 * kKiB;
constexpr u32 kHasFrame = 1;  // Stands for the frame's size until that is known.

}  // namespace

bool generate_quick_code(Graph& graph, arch::Assembler& assembler, CodeWriter& code) {
  assembler.reset();
  return CodeGenerator(graph, assembler, code).generate();
}

CodeGenerator::CodeGenerator(Graph& graph, arch::Assembler& assembler, CodeWriter& code)
    : graph_(graph), a_(assembler), code_(code), registers_(graph, assembler, code), is_bypassed_(graph.blocks.size()) {
  for (size_t index = 0; index < graph.blocks.size(); ++index) labels_.push_back(a_.new_label());
}

bool CodeGenerator::generate() {
  CodeSections& sections = code_.sections;
  a_.enter_frame();
  sections.unwind_information = {{0, 0}, {a_.offset(), kHasFrame}};
  for (const Block* block : graph_.blocks)
    if (!is_bypassed_[block->id]) emit_block(*block);
  emit_rare_paths();

  const u32 used = stack_slot_offset(registers_.slot_count());
  const u32 frame_size = align_up(used + arch::kReturnAddressSize, arch::kStackAlignment) - arch::kReturnAddressSize;
  a_.set_frame_size(frame_size);
  const std::span<const u8> instructions = a_.finish();
  if (instructions.empty() || frame_size > kMaxFrameSize) return false;
  sections.header.frame_size = frame_size;
  sections.instructions.assign(instructions.begin(), instructions.end());
  for (UnwindRow& row : sections.unwind_information) row.frame_bytes *= frame_size;
  for (const auto& [pc, label] : handlers_) sections.exception_table.push_back({pc, a_.offset_of(label)});
  for (const auto& [pc, label] : null_checks_) sections.null_check_table.push_back({pc, a_.offset_of(label)});
  return true;
}

void CodeGenerator::emit_block(const Block& block) {
  constexpr float kWorthAligning = 8;
  if (block.loop != nullptr && block.loop->header == &block &&
      block.frequency > kWorthAligning * block.predecessors[0]->frequency)
    a_.align(16);
  block_ = &block;
  block_start_ = a_.offset();
  is_fallen_into_ = std::exchange(falls_through_, false);
  young_object_ = nullptr;
  a_.bind(labels_[block.id]);
  registers_.begin_block(block);
  for (const Node* node : block.nodes)
    if (node->op == Op::Parameter) registers_.define_in(*node, arch::kArgumentRegisters[node->value]);
  for (const Node* node : block.nodes) {
    registers_.begin_node(*node);
    if (node->has(kNeedsState) && node->op != Op::Guard) young_object_ = nullptr;
    emit_node(*node);
    registers_.end_node();
  }
}

void CodeGenerator::emit_node(const Node& node) {
  switch (node.op) {
    case Op::Parameter: return;
    case Op::KeepAlive:
      if (node.input(0)->is_object()) code_.slot_for(*node.input(0));
      return;
    case Op::Binary:
    case Op::Unary:
    case Op::Convert:
    case Op::Bitcast:
    case Op::MultiplyAdd: return emit_arithmetic(node);
    case Op::Select: return emit_select(node);
    case Op::HasSecondary: return emit_secondary_search(node);
    case Op::ClassOf:
    case Op::Load: return emit_load(node);
    case Op::Store: return emit_store(node);
    case Op::CompareExchange:
    case Op::Exchange:
    case Op::FetchAdd: return emit_atomic(node);
    case Op::Fence: return a_.fence(node.value != 0);
    case Op::SpinWait: return a_.spin_wait();
    case Op::Guard: {
      const arch::Comparison failure = comparison(node).negated();
      return a_.branch(failure, exit_for(node));
    }
    case Op::Poll:
    case Op::CheckStack: {
      const SlowPath& path = slow_path(node, node.op == Op::Poll ? RuntimeFunction::Poll : RuntimeFunction::CheckStack);
      a_.branch({MachineType::I64, arch::kStackPointer, Condition::BelowEqual, DEWAR_THREAD_FIELD(stack_limit)},
                path.start);
      return a_.bind(path.done);
    }
    case Op::NewInstance:
    case Op::NewArray: return emit_allocation(node);
    case Op::MonitorEnter: return emit_monitor_enter(node);
    case Op::MonitorExit: return emit_monitor_exit(node);
    case Op::Call:
    case Op::CallInterface: return emit_call(node);
    case Op::CallRuntime: return emit_runtime_call(node);
    case Op::CallLeaf: return emit_leaf_call(node);
    case Op::Exception:
      a_.load(kReferenceType, registers_.define(node), DEWAR_THREAD_FIELD(pending_exception));
      return a_.store(kReferenceType, DEWAR_THREAD_FIELD(pending_exception), 0);
    case Op::Goto: return emit_goto(*block_);
    case Op::Branch: return emit_branch(*block_);
    case Op::Switch: return emit_switch(*block_);
    case Op::Try:
      handlers_.emplace_back(code_.sections.pc_descriptors.back().pc, labels_[block_->successors[1]->id]);
      for (const Block* successor : block_->successors) registers_.branch_to(*successor);
      return jump_to(*block_->successors[0]);
    case Op::Return: return emit_return(node);
    case Op::Deoptimize:
      a_.call(DEWAR_THREAD_FIELD(execution.stubs.deoptimize));
      return record(registers_.describe(node, false));
    case Op::Unreachable: return a_.trap();
    case Op::Constant:
    case Op::Symbolic:
    case Op::Virtual:
    case Op::Phi: DEWAR_UNREACHABLE();
  }
}

arch::Comparison CodeGenerator::comparison(const Node& node) {
  const Node* left = node.input(0);
  const Node* right = node.input(1);
  const MachineType type = machine_type_of(left->type);
  if (is_floating(left->type)) return {type, registers_.use(left), node.condition, registers_.use(right)};
  if (right->op == Op::Constant && !left->is_blockless()) {
    const Operand second = registers_.use_or_immediate(right);
    return {type, registers_.use_anywhere(left), node.condition, second};
  }
  return {type, registers_.use(left), node.condition, registers_.use_anywhere(right)};
}

void CodeGenerator::emit_arithmetic(const Node& node) {
  const MachineType type = machine_type_of(node.type);
  const Register first = registers_.use(node.input(0));
  std::optional<Operand> second;
  if (node.op == Op::Binary) {
    const bool is_shift = node.binary >= BinaryOp::Shl && node.binary <= BinaryOp::RotateRight;
    second = is_shift ? registers_.use_or_immediate(node.input(1)) : registers_.use_anywhere(node.input(1));
  }
  if (node.op == Op::MultiplyAdd) second = registers_.use(node.input(1));
  const Register third = node.op == Op::MultiplyAdd ? registers_.use(node.input(2)) : Register{};
  registers_.release_inputs();
  const Register result = registers_.define(node, first);
  switch (node.op) {
    case Op::Binary: return a_.binary(node.binary, type, result, first, *second);
    case Op::Unary: return a_.unary(node.unary, type, result, first);
    case Op::Convert: return a_.convert(node.machine_type, result, machine_type_of(node.input(0)->type), first);
    case Op::Bitcast: return node.type == Type::I32 ? a_.zero_extend(result, first) : a_.move(result, first);
    default: return a_.fused_multiply_add(type, result, first, second->reg, third);
  }
}

void CodeGenerator::emit_select(const Node& node) {
  const auto choice = [&](const Node* value) {
    return node.type == Type::I64 && value->value < 0 ? Operand(registers_.use(value))
                                                      : registers_.use_or_immediate(value);
  };
  const Operand if_true = choice(node.input(2));
  const Operand if_false = choice(node.input(3));
  const arch::Comparison test = comparison(node);
  registers_.release_inputs();
  a_.select(test, registers_.define(node, if_false.reg), if_true, if_false);
}

const Block* CodeGenerator::next_block() const {
  for (u32 id = block_->id + 1; id < graph_.blocks.size(); ++id)
    if (!is_bypassed_[id]) return graph_.blocks[id];
  return nullptr;
}

void CodeGenerator::jump_to(const Block& target) {
  falls_through_ = &target == next_block();
  if (!falls_through_) a_.jump(labels_[target.id]);
}

void CodeGenerator::emit_goto(const Block& block) {
  const Block& target = *block.successors[0];
  registers_.jump_from(block);
  if (a_.offset() == block_start_ && !is_fallen_into_ && block.predecessors.size() == 1)
    return a_.alias(labels_[block.id], labels_[target.id]);
  jump_to(target);
}

// Where a branch to `successor` should really go.
const Block* CodeGenerator::destination_of(const Block& successor) {
  if (successor.nodes.size() == 1 && successor.end()->op == Op::Goto && registers_.can_bypass(successor)) {
    is_bypassed_[successor.id] = true;
    return successor.successors[0];
  }
  registers_.branch_to(successor);
  return &successor;
}

void CodeGenerator::emit_branch(const Block& block) {
  arch::Comparison test = comparison(*block.end());
  const Block* taken = destination_of(*block.successors[0]);
  const Block* other = destination_of(*block.successors[1]);
  const Block* next = next_block();
  if (taken == next || (other != next && block.successors[1]->frequency > block.successors[0]->frequency)) {
    test = test.negated();
    std::swap(taken, other);
  }
  a_.branch(test, labels_[taken->id]);
  jump_to(*other);
}

void CodeGenerator::emit_switch(const Block& block) {
  const Register index = registers_.use(block.end()->input(0));
  std::vector<Label> destinations;
  for (const Block* successor : block.successors) destinations.push_back(labels_[destination_of(*successor)->id]);
  std::vector<Label> table;
  for (const u16 entry : block.table) table.push_back(destinations[entry]);
  a_.jump_table(index, table);
}

void CodeGenerator::emit_return(const Node& node) {
  if (!node.inputs.empty()) registers_.prepare_call({{{node.input(0), kTemporary}}}, ~u64{0});
  a_.leave_frame();
  code_.sections.unwind_information.push_back({a_.offset(), 0});
  a_.return_to_caller();
  code_.sections.unwind_information.push_back({a_.offset(), kHasFrame});
}

void CodeGenerator::record(PcDescriptor descriptor) {
  descriptor.pc = a_.offset();
  code_.sections.pc_descriptors.push_back(descriptor);
}

void CodeGenerator::emit_call(const Node& node) {
  RegisterAllocator::Argument arguments[1 + std::size(arch::kArgumentRegisters)] = {{node.input(0), kTemporary}};
  size_t count = 1;
  for (u32 slot = 0; slot + 1 < node.inputs.size(); ++slot) {
    const Node* value = node.input(slot + 1);
    if (value == nullptr) continue;
    if (slot < std::size(arch::kArgumentRegisters)) {
      arguments[count++] = {value, arch::kArgumentRegisters[slot]};
    } else {
      registers_.store_to(argument_address(slot), value);
    }
  }
  registers_.prepare_call({arguments, count}, 0);
  node.op == Op::Call ? a_.call(Address{kTemporary, offsetof(Method, entry)}) : call_through_interface();
  finish_call(node);
}

// The first probe of the receiver's dispatch table is made here, so that each site has its own indirect call to
// predict.
void CodeGenerator::call_through_interface() {
  const Label call = a_.new_label();
  const Address entry = emit_first_dispatch_probe(a_);
  const Register found = arch::kNativeCalleeSaved[2];
  a_.load(MachineType::I64, found, DEWAR_THREAD_FIELD(execution.stubs.dispatch_interface));
  a_.branch({MachineType::I64, entry, Condition::NotEqual, kTemporary}, call);
  a_.load(MachineType::I64, kTemporary, entry + offsetof(DispatchTable::Entry, target));
  a_.load(MachineType::I64, found, {kTemporary, offsetof(Method, entry)});
  a_.bind(call);
  a_.call(found);
}

void CodeGenerator::emit_runtime_call(const Node& node) {
  for (u32 index = 0; index < node.inputs.size(); ++index)
    registers_.store_to(argument_address(index), node.input(index));
  registers_.prepare_call({}, 0);
  call_runtime(static_cast<RuntimeFunction>(node.value));
  finish_call(node);
}

void CodeGenerator::finish_call(const Node& node) {
  record(registers_.describe(node, true));
  if (node.type != Type::Void && registers_.is_used(node)) a_.move(registers_.define(node), kTemporary);
}

void CodeGenerator::emit_leaf_call(const Node& node) {
  std::vector<RegisterAllocator::Argument> arguments{{node.input(0), kTemporary}};
  const Register* next_general = arch::kArgumentRegisters;
  const Register* next_float = arch::kNativeFloatArguments;
  for (const Node* value : node.inputs.subspan(1))
    arguments.push_back({value, is_floating(value->type) ? *next_float++ : *next_general++});
  registers_.prepare_call(arguments, arch::kPreservedByNativeCalls);
  a_.call(kTemporary);
  if (node.type == Type::Void) return;
  const Register source = is_floating(node.type) ? arch::kNativeFloatResult : kTemporary;
  const Register result = registers_.define(node, source);
  node.type == Type::I32 ? a_.zero_extend(result, source) : a_.move(result, source);
}

void CodeGenerator::call_runtime(RuntimeFunction function) {
  a_.move_immediate(kSecondTemporary, static_cast<i64>(function));
  a_.call(DEWAR_THREAD_FIELD(execution.stubs.call_runtime));
}

Label CodeGenerator::exit_for(const Node& node) {
  const PcDescriptor descriptor = registers_.describe(node, false);
  const auto identity = [](const PcDescriptor& each) {
    return std::tuple(each.scope, each.values, each.references, each.trap);
  };
  if (exits_.empty() || identity(exits_.back().descriptor) != identity(descriptor))
    exits_.push_back({a_.new_label(), descriptor});
  return exits_.back().label;
}

CodeGenerator::SlowPath& CodeGenerator::slow_path(const Node& node, RuntimeFunction function) {
  SlowPath& path = slow_paths_.emplace_back(a_.new_label(), a_.new_label(), function);
  if (node.state != nullptr) path.descriptor = registers_.describe(node, true);
  return path;
}

void CodeGenerator::emit_rare_paths() {
  for (const SlowPath& path : slow_paths_) {
    a_.bind(path.start);
    for (u32 index = 0; index < std::size(path.arguments) && path.arguments[index]; ++index) {
      Operand argument = *path.arguments[index];
      if (argument.kind == Operand::Kind::Memory) {
        a_.load(MachineType::I64, kTemporary, argument.address);
        argument = kTemporary;
      }
      a_.store(MachineType::I64, argument_address(index), argument);
    }
    call_runtime(path.function);
    if (path.descriptor) record(*path.descriptor);
    if (path.result.is_valid()) a_.move(path.result, kTemporary);
    a_.jump(path.done);
  }
  for (const Exit& exit : exits_) {
    a_.bind(exit.label);
    a_.call(DEWAR_THREAD_FIELD(execution.stubs.deoptimize));
    record(exit.descriptor);
  }
}

}  // namespace dewar::jit
