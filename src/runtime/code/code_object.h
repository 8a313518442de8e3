// Compiled code in the form that every back end makes and every reader takes: a header, a directory, and sections.
//
// It holds no address. All that belongs to one process (classes, methods, objects, the VM's functions) is reached
// through numbered *slots*, which lie just before the instructions once the code is installed. So the same bytes serve
// in any process that can fill the slots and finds the assumptions true.
#pragma once

#include <algorithm>
#include <span>
#include <tuple>
#include <vector>

#include "base/types.h"

namespace dewar {

enum class SlotKind : u8 { Class, Method, Body, Object, Function };

// What a frame does next if it continues in the interpreter.
enum class Resumption : u8 {
  Repeat,  // Run the instruction from its start.
  Finish,  // The instruction has taken its operands; push its result and go on.
};

// Why compiled code gave up. All but the first three are speculations that are not made again at the same bci.
enum class Trap : u8 {
  None,
  Unreached,
  Uninitialized,
  Exception,  // A null, a bad index, a failed cast or a zero divisor.
  Type,
  Intrinsic,
  Hoisted,
};

constexpr u32 kNoIndex = ~0U;

// A place where a frame can be inspected: the return address of a call.
struct PcDescriptor {
  u32 pc;
  u32 scope;       // The innermost.
  u32 values;      // Where its values start in the Values section.
  u32 references;  // Where its map starts, or kNoIndex if nothing can move here.
  Resumption resumption;
  Trap trap;
  bool has_virtual_objects = false;
  bool returns_reference = false;  // The call that ends here does.
};

// One Java frame of a PcDescriptor.
struct Scope {
  u32 caller;  // Or kNoIndex.
  u32 body_slot;
  i32 bci;
  u32 operand_count;
};

// If the instruction at `pc` throws or faults, go to `target`.
struct PcTransfer {
  u32 pc;
  u32 target;
};

struct Assumption {
  enum class Kind : u32 {
    NoSubclasses,         // subject: a class
    NotOverridden,        // subject: a method
    SoleConcreteSubtype,  // subject and value: classes
    CallSiteTarget,       // subject and value: objects
  };

  Kind kind;
  u32 subject_slot;
  u32 value_slot;
};

// From `pc` on, the return address is `frame_bytes` above the stack pointer.
struct UnwindRow {
  u32 pc;
  u32 frame_bytes;
};

// The one definition of the directory: SECTION(name, element). Tables keyed by pc are sorted by it.
// A reference map is a 64-bit register mask, a count of 32-bit words, and that many words of stack-slot bits.
#define DEWAR_CODE_SECTIONS(SECTION)     \
  SECTION(instructions, u8)              \
  SECTION(relocations, SlotKind)         \
  SECTION(pc_descriptors, PcDescriptor)  \
  SECTION(scopes, Scope)                 \
  SECTION(values, u8)                    \
  SECTION(reference_maps, u32)           \
  SECTION(exception_table, PcTransfer)   \
  SECTION(null_check_table, PcTransfer)  \
  SECTION(unwind_information, UnwindRow) \
  SECTION(assumptions, Assumption)

struct CodeHeader {
  // Without the return address. The word at the stack pointer is the original-pc slot; stack slots follow it.
  u32 frame_size = 0;
  i32 entry_bci = 0;  // kEntryBci, or the loop that on-stack replacement enters.
  u32 uses_unsafe = 0;
  u32 is_stub = 0;  // It stands for no bytecode, so it cannot be deoptimised.
};

// A code object while it is being written.
struct CodeSections {
  std::vector<u8> serialize() const;

  CodeHeader header;
#define SECTION(name, element) std::vector<element> name;
  DEWAR_CODE_SECTIONS(SECTION)
#undef SECTION
};

// A code object being read, in place.
struct CodeObject {
  // False if the bytes are too short for their directory. They must be aligned to four.
  [[nodiscard]] bool parse(std::span<const u8> bytes);

  CodeHeader header;
#define SECTION(name, element) std::span<const element> name;
  DEWAR_CODE_SECTIONS(SECTION)
#undef SECTION
};

// Null if the table has no row for `pc`.
template <typename Row>
const Row* find_by_pc(std::span<const Row> table, u32 pc) {
  const auto row = std::ranges::lower_bound(table, pc, {}, &Row::pc);
  return row != table.end() && row->pc == pc ? &*row : nullptr;
}

constexpr i32 slot_offset(u32 slot) { return -8 * static_cast<i32>(slot + 1); }
constexpr i32 stack_slot_offset(u32 slot) { return 8 * static_cast<i32>(slot + 1); }

}  // namespace dewar
