// When to compile, and when to compile again.
//
// Each call and each loop iteration takes from the method's heat budget. When that runs out the interpreter asks here,
// and the budget is filled again. Code that traps stays in use, since a trap is far cheaper than a compilation, until
// enough traps have taught the profile something; then it is replaced.
#pragma once

#include "runtime/code/installed_code.h"

namespace dewar::jit {

constexpr i32 kHeatOfCall = 16;

i32 initial_heat_budget(const MethodBody& body);

// Whether the method now has compiled code.
bool on_hot_method(Thread& thread, MethodBody& body);

// Something to call that continues the method from the loop at `bci`, or null.
Method* on_hot_loop(Thread& thread, MethodBody& body, u32 bci, u32 operand_count);

// `code` gave up at `bci` of `where`, which it may have inlined. Takes only leaf locks.
void on_trap(InstalledCode& code, MethodBody& where, i32 bci, Trap trap);

}  // namespace dewar::jit
