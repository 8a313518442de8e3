// Loads, stores and the write barrier, and the fast paths of allocation and locking.
#include "jit/quick/code_generator.h"

namespace dewar::jit {
namespace {

using arch::kHeapBase;
using arch::kSecondTemporary;
using arch::kTemporary;
using enum MachineType;
using Space = Access::Space;

// Longer arrays go to the runtime, as do negative lengths.
constexpr i32 kLongestInlineArray = 1 << 20;

// The entry `from_top` places below the top of a lock stack that has `count` entries.
Address lock_stack_entry(Register count, i32 from_top) {
  Address address = DEWAR_THREAD_FIELD(lock_stack.entries) + -(from_top + 1) * static_cast<i32>(kReferenceSize);
  address.index = count;
  address.shift = std::countr_zero(kReferenceSize);
  return address;
}

}  // namespace

CodeGenerator::AccessRegisters CodeGenerator::use_address(const Node& node) {
  AccessRegisters registers;
  if (node.access.space != Space::Thread) registers.base = registers_.use(node.input(0));
  if (node.access.is_indexed) registers.index = registers_.use(node.input(node.access.input_count() - 1));
  return registers;
}

Address CodeGenerator::address_of(const Node& node, AccessRegisters registers, Register scratch) {
  const auto offset = static_cast<i32>(node.value);
  Address start{registers.base, offset};
  switch (node.access.space) {
    case Space::Heap: start = field_address(registers.base, offset); break;
    case Space::Class: start = class_address(registers.base, offset); break;
    case Space::Thread: start.base = arch::kThread; break;
    case Space::Native: break;
    case Space::Either: {
      const Label is_native = a_.new_label();
      a_.move(scratch, registers.base);
      a_.branch({kReferenceType, registers.base, Condition::Equal, 0}, is_native);
      a_.load_address(scratch, field_address(registers.base, 0));
      a_.bind(is_native);
      start.base = scratch;
    }
  }
  if (!registers.index.is_valid()) return start;
  if (start.index.is_valid()) {
    a_.load_address(scratch, {start.base, 0, start.index, start.shift});
    start.base = scratch;
  }
  return {start.base, start.offset, registers.index, node.access.shift};
}

void CodeGenerator::mark_null_check(std::optional<Label> exit) {
  if (exit) null_checks_.emplace_back(a_.offset(), *exit);
}

void CodeGenerator::emit_load(const Node& node) {
  const AccessRegisters registers = use_address(node);
  // A faulting load writes nothing, so its result may go in a register that the exit still needs.
  const std::optional<Label> exit = node.state != nullptr ? std::optional(exit_for(node)) : std::nullopt;
  registers_.release_inputs();
  const Register result = registers_.define(node);
  const Address address = address_of(node, registers, kSecondTemporary);
  mark_null_check(exit);
  a_.load(node.op == Op::ClassOf ? I32 : node.machine_type, result, address);
  if (node.op == Op::ClassOf) a_.binary(BinaryOp::And, I32, result, result, static_cast<i32>(header::kClassMask));
}

void CodeGenerator::emit_store(const Node& node) {
  const AccessRegisters registers = use_address(node);
  const Node* value = node.inputs.back();
  const Operand source = value->is_constant(0) ? Operand(0) : registers_.use_or_immediate(value);
  const Address address = address_of(node, registers, kSecondTemporary);
  mark_null_check(node.state != nullptr ? std::optional(exit_for(node)) : std::nullopt);
  a_.store(node.machine_type, address, source);
  if (node.input(0) != young_object_) emit_write_barrier(node, registers);
}

void CodeGenerator::emit_write_barrier(const Node& node, AccessRegisters registers) {
  const Node* value = node.inputs.back();
  if (value->type != Type::Ref || value->is_constant(0) || node.access.space == Space::Thread) return;
  if (registers.index.is_valid()) {
    // The access has left the object's address in the second temporary.
    a_.load_address(kSecondTemporary,
                    {kSecondTemporary, static_cast<i32>(node.value), registers.index, node.access.shift});
    a_.binary(BinaryOp::Sub, I64, kSecondTemporary, kSecondTemporary, kHeapBase);
    a_.binary(BinaryOp::Shr, I64, kSecondTemporary, kSecondTemporary, static_cast<i32>(kCardShift));
  } else {
    a_.binary(BinaryOp::Add, I64, kSecondTemporary, registers.base, static_cast<i32>(node.value >> kReferenceShift));
    a_.binary(BinaryOp::Shr, I64, kSecondTemporary, kSecondTemporary, static_cast<i32>(kCardShift - kReferenceShift));
  }
  a_.store(U8, {kHeapBase, static_cast<i32>(kCardTableOffset), kSecondTemporary}, kDirtyCard);
}

void CodeGenerator::emit_atomic(const Node& node) {
  const AccessRegisters registers = use_address(node);
  const Register value = registers_.use(node.inputs.back());
  const Register expected =
      node.op == Op::CompareExchange ? registers_.use(node.input(node.access.input_count())) : Register{};
  const Address address = address_of(node, registers, kSecondTemporary);
  if (node.op == Op::CompareExchange) a_.compare_and_exchange(node.machine_type, address, expected, value);
  if (node.op == Op::Exchange) a_.exchange(node.machine_type, address, value);
  if (node.op == Op::FetchAdd) a_.fetch_and_add(node.machine_type, address, value);
  if (node.state != nullptr) null_checks_.emplace_back(a_.offset_of_last_atomic(), exit_for(node));
  emit_write_barrier(node, registers);
  registers_.release_inputs();
  a_.move(registers_.define(node), kTemporary);
}

// The result is the supertype if it is found, or else 0.
void CodeGenerator::emit_secondary_search(const Node& node) {
  const Register type = registers_.use(node.input(0));
  const Operand wanted = registers_.use_anywhere(node.input(1));
  const Operand hash = registers_.use_or_immediate(node.input(2));
  const Register result = registers_.define(node);
  const Label probe = a_.new_label();
  const Label done = a_.new_label();
  hash.kind == Operand::Kind::Immediate ? a_.move_immediate(kTemporary, hash.immediate) : a_.move(kTemporary, hash.reg);
  a_.load(I64, kSecondTemporary, class_address(type, offsetof(Class, secondary_supers)));
  a_.bind(probe);
  a_.binary(BinaryOp::And, I32, kTemporary, kTemporary, class_address(type, offsetof(Class, secondary_mask)));
  a_.load(I32, result, {kSecondTemporary, 0, kTemporary, 2});
  a_.branch({I32, result, Condition::Equal, wanted}, done);
  a_.binary(BinaryOp::Add, I32, kTemporary, kTemporary, 1);
  a_.branch({I32, result, Condition::NotEqual, 0}, probe);
  a_.bind(done);
}

void CodeGenerator::emit_allocation(const Node& node) {
  const bool is_array = node.op == Op::NewArray;
  const std::optional<Operand> length =
      is_array ? std::optional(registers_.use_or_immediate(node.input(1))) : std::nullopt;
  const Operand type =
      node.input(0)->is_blockless() ? registers_.use_anywhere(node.input(0)) : registers_.use(node.input(0));
  const Register object = registers_.define(node);
  SlowPath& slow = slow_path(node, is_array ? RuntimeFunction::NewArray : RuntimeFunction::NewInstance);
  slow.arguments[0] = type;
  slow.arguments[1] = length;
  slow.result = object;

  const Register end = kTemporary;
  a_.load(I64, object, DEWAR_THREAD_FIELD(allocation_buffer.top));
  if (!length || length->kind == Operand::Kind::Immediate) {
    const bool is_short = !length || static_cast<u32>(length->immediate) <= kLongestInlineArray;
    if (!is_short) a_.jump(slow.start);
    const size_t size = length ? Array::size_for(node.value, is_short ? length->immediate : 0) : node.value;
    a_.binary(BinaryOp::Add, I64, end, object, static_cast<i32>(size >> kReferenceShift));
  } else {
    a_.branch({I32, length->reg, Condition::Above, kLongestInlineArray}, slow.start);
    a_.binary(BinaryOp::Shl, I32, end, length->reg, std::countr_zero(static_cast<u32>(node.value)));
    a_.binary(BinaryOp::Add, I32, end, end,
              static_cast<i32>(Array::elements_offset(node.value) + kObjectAlignment - 1));
    kReferenceShift != 0 ? a_.binary(BinaryOp::Shr, I32, end, end, static_cast<i32>(kReferenceShift))
                         : a_.binary(BinaryOp::And, I32, end, end, -static_cast<i32>(kObjectAlignment));
    a_.binary(BinaryOp::Add, I64, end, end, object);
  }
  a_.branch({I64, end, Condition::Above, DEWAR_THREAD_FIELD(allocation_buffer.end)}, slow.start);
  a_.store(I64, DEWAR_THREAD_FIELD(allocation_buffer.top), end);
  if (type.kind == Operand::Kind::Memory) a_.load(I32, kTemporary, type.address);
  a_.store(I32, field_address(object, 0), type.kind == Operand::Kind::Memory ? kTemporary : type.reg);
  if (length) a_.store(I32, field_address(object, Array::kLengthOffset), *length);
  a_.bind(slow.done);
  a_.fence(false);  // Another thread must not see the reference before the header.
  young_object_ = is_array ? nullptr : &node;
}

// While threads run only the lock bits of a status change, so they tell whether an exchange succeeded.
void CodeGenerator::emit_monitor_enter(const Node& node) {
  const Register object = registers_.use(node.input(0));
  SlowPath& slow = slow_path(node, RuntimeFunction::MonitorEnter);
  slow.arguments[0] = object;
  const Label push = a_.new_label();
  const Register count = kSecondTemporary;
  const Address status = field_address(object, 0);
  const arch::Comparison is_locked{I32, kTemporary, Condition::AnyBits, static_cast<i32>(header::kLockMask)};
  a_.load(I32, count, DEWAR_THREAD_FIELD(lock_stack.count));
  a_.branch({I32, count, Condition::AboveEqual, static_cast<i32>(LockStack::kCapacity)}, slow.start);
  a_.branch({kReferenceType, lock_stack_entry(count, 0), Condition::Equal, object}, push);
  a_.load(I32, kTemporary, status);
  a_.branch(is_locked, slow.start);
  a_.binary(BinaryOp::Add, I32, kSecondTemporary, kTemporary, static_cast<i32>(header::kFastLocked));
  a_.compare_and_exchange(I32, status, kTemporary, kSecondTemporary);
  a_.branch(is_locked, slow.start);
  a_.load(I32, count, DEWAR_THREAD_FIELD(lock_stack.count));
  a_.bind(push);
  a_.store(kReferenceType, lock_stack_entry(count, -1), object);
  a_.binary(BinaryOp::Add, I32, count, count, 1);
  a_.store(I32, DEWAR_THREAD_FIELD(lock_stack.count), count);
  a_.bind(slow.done);
}

void CodeGenerator::emit_monitor_exit(const Node& node) {
  const Register object = registers_.use(node.input(0));
  SlowPath& slow = slow_path(node, RuntimeFunction::MonitorExit);
  slow.arguments[0] = object;
  const Label pop = a_.new_label();
  const Register count = kSecondTemporary;
  const Address status = field_address(object, 0);
  const arch::Comparison is_inflated{I32, kTemporary, Condition::NoBits, static_cast<i32>(header::kFastLocked)};
  a_.load(I32, count, DEWAR_THREAD_FIELD(lock_stack.count));
  a_.branch({kReferenceType, lock_stack_entry(count, 0), Condition::NotEqual, object}, slow.start);
  a_.branch({kReferenceType, lock_stack_entry(count, 1), Condition::Equal, object}, pop);
  a_.load(I32, kTemporary, status);
  a_.branch(is_inflated, slow.start);
  a_.binary(BinaryOp::Add, I32, kSecondTemporary, kTemporary, -static_cast<i32>(header::kFastLocked));
  a_.compare_and_exchange(I32, status, kTemporary, kSecondTemporary);
  a_.branch(is_inflated, slow.start);
  a_.load(I32, count, DEWAR_THREAD_FIELD(lock_stack.count));
  a_.bind(pop);
  a_.binary(BinaryOp::Sub, I32, count, count, 1);
  a_.store(I32, DEWAR_THREAD_FIELD(lock_stack.count), count);
  a_.bind(slow.done);
}

}  // namespace dewar::jit
