// From bytecode to cells.
#include "interpreter/cells.h"
#include "jit/policy.h"
#include "object/constant_pool.h"
#include "object/library.h"
#include "runtime/classes/loading.h"

namespace dewar {
namespace {

bool needs_link(Bytecode opcode) {
  using enum Bytecode;
  return in_range(opcode, ldc, ldc2_w) || in_range(opcode, getstatic, new_) || opcode == anewarray ||
         opcode == checkcast || opcode == instanceof || opcode == multianewarray;
}

// Stored code may give up to the interpreter in the middle of an instruction that this process has not linked.
u32 result_slots(const MethodBody& body, const Instruction& instruction) {
  if (!instruction.is_invoke()) return instruction.opcode() == Bytecode::ldc2_w ? 2 : 1;
  const ConstantPool& pool = *body.pool;
  const std::string_view descriptor =
      pool.utf8_at(pool.descriptor_index_at(pool.name_and_type_index_at(instruction.pool_index())));
  return descriptor.back() != ';' && descriptor.end()[-2] == ')' ? slot_count(static_cast<BasicType>(descriptor.back()))
                                                                 : 1;
}

void set(Cell* cell, Op op, u32 operand = 0) {
  cell->op = static_cast<u16>(op);
  cell->operand = operand;
}

void translate_local_access(const Instruction& instruction, Cell* cell) {
  const Op first = instruction.is_load() ? Op::load_first : Op::store_first;
  const u32 variant = 3 * (slot_count(instruction.local_type()) - 1) + instruction.length() / 2;
  set(cell, static_cast<Op>(static_cast<u32>(first) + variant), instruction.local());
}

void translate_switch(const Instruction& instruction, Cell* cell) {
  cell[1].count = instruction.case_count();
  const std::span<SwitchCase> cases = switch_cases(cell);
  for (u32 index = 0; index < instruction.case_count(); ++index)
    cases[index] = {instruction.case_key(index), static_cast<i32>(instruction.case_target(index) - instruction.bci())};
  cases.back().distance = static_cast<i32>(instruction.default_target() - instruction.bci());
}

void translate_instruction(const Method& method, const Instruction& instruction, Cell* cell) {
  const Bytecode opcode = instruction.opcode();
  set(cell, static_cast<Op>(opcode));
  if (instruction.is_load() || instruction.is_store()) return translate_local_access(instruction, cell);
  if (instruction.is_switch()) return translate_switch(instruction, cell);
  if (instruction.is_conditional_branch() || instruction.is_goto() || instruction.is_jsr()) {
    const i32 distance = static_cast<i32>(instruction.branch_target() - instruction.bci());
    cell->operand = distance;
    if (instruction.length() == 5) cell[2].word = distance;
    if (opcode == Bytecode::goto_ && distance <= 0) set(cell, Op::loop_goto, distance);
    return;
  }
  switch (opcode) {
    case Bytecode::iinc:
      set(cell, instruction.length() == 3 ? Op::iinc : Op::iinc_wide, instruction.local());
      [[fallthrough]];
    case Bytecode::bipush:
    case Bytecode::sipush: cell[1].word = instruction.immediate(); break;
    case Bytecode::ret: cell->operand = instruction.local(); break;
    case Bytecode::newarray: cell[1].count = primitive_array_class(instruction.element_type()).id(); break;
    case Bytecode::monitorenter: cell->operand = length_and_slots(1, 0); break;
    case Bytecode::ireturn:
      if (method.return_type != BasicType::Int) set(cell, Op::return_narrow, static_cast<u32>(method.return_type));
      break;
    default: break;
  }
}

Op body_op(MethodKind kind) {
  switch (kind) {
    case MethodKind::Native: return Op::native_body;
    case MethodKind::Abstract: return Op::abstract_body;
    case MethodKind::InvokeBasic: return Op::invoke_basic_body;
    default: return Op::link_to_body;
  }
}

template <typename Action>
void for_each_instruction(const MethodBody& body, Action action) {
  for (u32 bci = 0; bci < body.bytecode.size();) {
    const Instruction instruction(body.bytecode, bci);
    action(instruction);
    bci = instruction.next_bci();
  }
}

}  // namespace

Cell* translate(MethodBody& body) {
  u32 link_count = 0;
  for_each_instruction(body, [&](const Instruction& instruction) { link_count += needs_link(instruction.opcode()); });
  const size_t prefix = body.handlers.size() + 1;
  const size_t cell_count = prefix + body.bytecode.size() + 1;
  auto* link = static_cast<Link*>(
      allocate_metadata(*body.method->holder, link_count * sizeof(Link) + cell_count * sizeof(Cell)));
  Cell* cells = reinterpret_cast<Cell*>(link + link_count) + prefix;

  set(cells + kEntryBci, Op::method_entry, length_and_slots(1, 0));
  if (body.bytecode.empty()) set(cells, body_op(body.method->kind));
  bool follows_short_load = false;
  for_each_instruction(body, [&](const Instruction& instruction) {
    Cell* cell = cells + instruction.bci();
    // Until a getfield is linked, its last cell says whether it can be fused with the instruction before.
    if (follows_short_load && instruction.opcode() == Bytecode::getfield) cell[2].word = kFollowsShortLoad;
    follows_short_load = instruction.is_load() && instruction.length() == 1;
    if (!needs_link(instruction.opcode())) return translate_instruction(*body.method, instruction, cell);
    set(cell, Op::link, length_and_slots(instruction.length(), result_slots(body, instruction)));
    cell[1].count = cell - reinterpret_cast<Cell*>(link++);
  });

  if (body.method->holder == lib::Object && body.method->is_constructor()) {
    set(cells, Op::finish_construction, length_and_slots(1, 0));
    set(cells + 1, Op::return_);
  }

  body.heat_budget = jit::initial_heat_budget(body);
  Cell* winner = nullptr;
  return body.cells.compare_exchange_strong(winner, cells) ? cells : winner;
}

}  // namespace dewar
