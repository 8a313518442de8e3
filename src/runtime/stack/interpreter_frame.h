// An interpreted frame on the side stack:   [locals][InterpreterFrame][operands ...]
//
// A callee's locals begin at the arguments on its caller's operand stack. Frames are linked by distance and hold no
// stack address, so a run of them can be copied elsewhere. Each *activation* of the interpreter, entered from compiled
// code or from the VM, starts with a boundary frame, which has no body.
#pragma once

#include "object/member.h"
#include "object/slot.h"

namespace dewar {

// The interpreter runs a private copy of the bytecode, in which each byte has become one of these. So a bci indexes
// both, and an instruction has room for its resolved operands and its profile; see interpreter/cells.h.
union Cell {
  struct {
    u16 op;
    u16 operand;
  };
  i32 word;
  u32 count;
};

// Where a frame is before it has taken its lock or reached its first instruction. No handler covers it.
constexpr i32 kEntryBci = -1;
constexpr u32 bci_or_start(i32 bci) { return bci == kEntryBci ? 0 : bci; }

struct InterpreterFrame {
  static constexpr u32 kSlots = 4;

  bool is_boundary() const { return body == nullptr; }
  i32 bci() const { return static_cast<i32>(pc - body->cells.load(std::memory_order_relaxed)); }
  Slot* locals() { return reinterpret_cast<Slot*>(this) - local_count; }
  Slot* operands() { return reinterpret_cast<Slot*>(this + 1); }
  Slot* end() { return operands() + depth; }
  InterpreterFrame* caller() { return reinterpret_cast<InterpreterFrame*>(operands() - caller_distance) - 1; }

  // Makes a frame whose locals start at end().
  InterpreterFrame* push(MethodBody* callee, u32 callee_locals) {
    const u32 distance = depth + callee_locals + kSlots;
    auto* frame = reinterpret_cast<InterpreterFrame*>(operands() + distance) - 1;
    frame->body = callee;
    frame->caller_distance = distance;
    frame->local_count = callee_locals;
    frame->lock = nullptr;
    return frame;
  }

  MethodBody* body;
  Cell* pc;   // This and `depth` are current only while the frame is in a call,
  u32 depth;  // and then leave out the arguments.
  u32 caller_distance;
  u32 local_count;
  Ref<> lock;  // Of a synchronized method.
};

static_assert(sizeof(InterpreterFrame) == InterpreterFrame::kSlots * sizeof(Slot));

}  // namespace dewar
