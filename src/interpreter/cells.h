// The quickened form of a method, which is also its profile:
//
//   [links][a flag for each exception handler][the entry cell][one cell for each byte of bytecode]
//
// An instruction that names a constant-pool entry starts as Op::link. Its first run resolves the entry, fills the
// instruction's link, and then replaces the op in one store, so other threads see it either way but never half done.
// Counters are plain: a lost update costs only a little accuracy.
#pragma once

#include "classfile/bytecodes.h"
#include "runtime/classes/resolution.h"
#include "runtime/stack/interpreter_frame.h"

namespace dewar {

// Those that are not bytecodes, with what they keep in `operand` and in the cells that follow.
enum class Op : u16 {
#define BYTECODE(name, length, effect) name,
#include "classfile/bytecodes.def"
#undef BYTECODE

  // operand: the local. In order: one slot and two, each for an instruction of 1, 2 and 4 bytes.
  load_first,
  load_last = load_first + 5,
  store_first,
  store_last = store_first + 5,
  // A one-byte aload and the getfield after it, for a field of four bytes.
  load_and_get_word,
  iinc_wide,
  loop_goto,
  return_narrow,
  finish_construction,  // The return of Object.<init>. It may call, and so has a real return after it.

  // These have a link. operand: the instruction's length, and above it the result's slots. cell 1: the link's distance.
  link,
  ldc_primitive,
  ldc_reference,
  // cell 2: the offset. There is a variant for each way of moving a value.
  getfield_first,
  getfield_last = getfield_first + 5,
  putfield_first,
  putfield_last = putfield_first + 6,
  getstatic_word,
  getstatic_any,
  putstatic_any,
  getfield_volatile,
  putfield_volatile,
  call_static,
  call_static_uninitialized,
  call_square_root,  // The library computes it bit by bit.
  call_direct,
  call_virtual,
  call_checked,
  call_with_appendix,
  new_quick,
  new_checked,

  // The bodies of methods without bytecode, and the cells that are outside any method.
  method_entry,
  native_body,
  abstract_body,
  invoke_basic_body,
  link_to_body,
  leave_activation,
  count,
};

// The classes that a call's receiver or a cast's operand has had.
struct TypeProfile {
  static constexpr u32 kRows = 3;

  void record(ClassId id) {
    for (u32 row = 0; row < kRows; ++row) {
      if (classes[row] == id || classes[row] == 0) {
        classes[row] = id;
        ++counts[row];
        return;
      }
    }
    ++others;
  }

  ClassId classes[kRows];
  u32 counts[kRows];
  u32 others;
  bool saw_null;
};

struct CallSite {
  LinkedCall call;
  TypeProfile receivers;
};

struct TypeSite {
  Class* type;
  TypeProfile operands;
};

union Link {
  Slot primitive;
  const Ref<>* reference;
  Field* field;
  Method* method;  // Of the calls before call_virtual.
  CallSite* call_site;
  TypeSite* type_site;  // Of checkcast and instanceof.
  Class* type;          // Of the instructions that allocate.
};

inline Link& link_of(Cell* pc) { return *reinterpret_cast<Link*>(pc - pc[1].count); }
inline Op op_of(const Cell* pc) {
  return static_cast<Op>(std::atomic_ref(const_cast<u16&>(pc->op)).load(std::memory_order_acquire));
}

constexpr u16 length_and_slots(u32 length, u32 slots) { return length | slots << 8; }
inline u32 length_of(const Cell* pc) { return pc->operand & 0xff; }
inline u32 result_slots_of(const Cell* pc) { return pc->operand >> 8; }

constexpr i32 kFollowsShortLoad = -1;

// A conditional branch or a goto has its distance in `operand`, and then these counts. goto_w has it in cell 2.
constexpr u32 kTakenCell = 1;
constexpr u32 kNotTakenCell = 2;

// A switch has its number of cases in cell 1, and then these, with the default last.
struct SwitchCase {
  i32 key;
  i32 distance;
  u32 count;
};
inline std::span<SwitchCase> switch_cases(Cell* pc) { return {reinterpret_cast<SwitchCase*>(pc + 2), pc[1].count + 1}; }

// Whether an exception has ever gone to that entry of the method's handler table.
inline u32& handler_reached(Cell* cells, u32 index) { return cells[kEntryBci - 1 - static_cast<i32>(index)].count; }

// Makes the cells on first use. Never collects.
Cell* translate(MethodBody& body);
inline Cell* cells_of(MethodBody& body) {
  Cell* cells = body.cells.load(std::memory_order_acquire);
  return cells != nullptr ? cells : translate(body);
}

// Resolves and quickens the instruction at `bci`, whose op is `link`.
Result<void> link_instruction(Thread& thread, MethodBody& body, u32 bci);

}  // namespace dewar
