// Branches, switches and subroutines. Each edge is counted, and each backward one also polls and heats the method.
#include <functional>

#include "interpreter/handler.h"
#include "jit/policy.h"
#include "runtime/stack/reference_maps.h"

namespace dewar::interpreter {
namespace {

COLD_HANDLER(attend_to_loop) {
  save(thread, pc, sp, frame);
  thread.poll();
  if (frame->body->heat_budget < 0) {
    callee = jit::on_hot_loop(thread, *frame->body, frame->bci(), frame->depth);
    if (callee != nullptr) CONTINUE_IN(enter_compiled_loop);
  }
  DISPATCH();
}

// `pc` is already at the top of the loop.
[[gnu::always_inline]] inline HANDLER(loop_again) {
  if (--frame->body->heat_budget < 0 || thread.poll_requested()) [[unlikely]]
    CONTINUE_IN(attend_to_loop);
  DISPATCH();
}

#define JUMP(distance)                             \
  const i32 jump_distance = (distance);            \
  pc += jump_distance;                             \
  if (jump_distance <= 0) CONTINUE_IN(loop_again); \
  DISPATCH()

// With one operand, the other is zero or null.
template <typename T, auto Holds, i32 Operands>
HANDLER(branch) {
  sp -= Operands;
  if (!Holds(sp[0].as<T>(), Operands == 2 ? sp[1].as<T>() : T{})) {
    ++pc[kNotTakenCell].count;
    NEXT(3);
  }
  ++pc[kTakenCell].count;
  JUMP(static_cast<i16>(pc->operand));
}

HANDLER(forward_goto) { NEXT(pc->operand); }

HANDLER(loop_goto) {
  pc += static_cast<i16>(pc->operand);
  CONTINUE_IN(loop_again);
}

HANDLER(wide_goto) { JUMP(pc[2].word); }

HANDLER(table_switch) {
  const std::span<SwitchCase> cases = switch_cases(pc);
  const u32 index = (--sp)->as<u32>() - cases[0].key;
  SwitchCase& chosen = cases[std::min<size_t>(index, cases.size() - 1)];
  ++chosen.count;
  JUMP(chosen.distance);
}

HANDLER(lookup_switch) {
  const std::span<SwitchCase> cases = switch_cases(pc);
  const i32 key = (--sp)->as<i32>();
  SwitchCase* chosen = std::ranges::lower_bound(cases.data(), &cases.back(), key, {}, &SwitchCase::key);
  if (chosen->key != key) chosen = &cases.back();
  ++chosen->count;
  JUMP(chosen->distance);
}

template <u32 Length>
HANDLER(jump_to_subroutine) {
  frame->pc = pc;
  *sp++ = return_address_slot(frame->bci() + Length);
  NEXT(Length == 3 ? static_cast<i16>(pc->operand) : pc[2].word);
}

HANDLER(return_from_subroutine) {
  pc = frame->body->cells.load(std::memory_order_relaxed) + std::exchange(locals[pc->operand], Slot()).as<u32>();
  DISPATCH();
}

template <i32 Operands>
void install_integer_branches(Op first) {
  install(first, {branch<i32, std::equal_to{}, Operands>, branch<i32, std::not_equal_to{}, Operands>,
                  branch<i32, std::less{}, Operands>, branch<i32, std::greater_equal{}, Operands>,
                  branch<i32, std::greater{}, Operands>, branch<i32, std::less_equal{}, Operands>});
}

template <i32 Operands>
void install_reference_branches(Op first) {
  install(first,
          {branch<ReferenceBits, std::equal_to{}, Operands>, branch<ReferenceBits, std::not_equal_to{}, Operands>});
}

}  // namespace

void install_control_handlers() {
  install_integer_branches<1>(Op::ifeq);
  install_integer_branches<2>(Op::if_icmpeq);
  install_reference_branches<1>(Op::ifnull);
  install_reference_branches<2>(Op::if_acmpeq);
  install(Op::goto_, {forward_goto, jump_to_subroutine<3>, return_from_subroutine, table_switch, lookup_switch});
  install(Op::goto_w, {wide_goto, jump_to_subroutine<5>});
  install(Op::loop_goto, {loop_goto});
}

}  // namespace dewar::interpreter
