// Which slots of an interpreted frame hold references, found by a data-flow pass when first asked.
#pragma once

#include "object/member.h"
#include "object/slot.h"

namespace dewar {

// Visits the references among a frame's locals and operands, as they are just before the instruction at `bci`.
// `operands` may stop short of that instruction's stack, as when a callee has taken the arguments. A native method has
// only its arguments. Locals that were never written hold garbage, as do those whose type depends on the path.
//
// A return address is return_address_slot(bci), and `ret` zeroes the local that held it, so the frame itself tells
// which callers a subroutine has. Safe on several threads at once.
void visit_interpreted_references(MethodBody& body, u32 bci, std::span<Slot> locals, std::span<Slot> operands,
                                  RootVisitor& visitor);

inline Slot return_address_slot(u32 bci) { return Slot::from_bits(0x7ff5'a5c3'0000'0000 | bci); }

}  // namespace dewar
