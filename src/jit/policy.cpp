#include "jit/policy.h"

#include <limits>

#include "base/flags.h"
#include "interpreter/cells.h"
#include "jit/compiler_log.h"
#include "jit/compiler_thread.h"
#include "jit/stored_code.h"
#include "runtime/call.h"
#include "runtime/exceptions.h"

namespace dewar::jit {
namespace {

constexpr i32 kNeverHot = std::numeric_limits<i32>::max();
constexpr i32 kRefill = 1024;

// Each recompilation waits for twice as many traps, so a method that keeps finding new paths costs ever less.
constexpr u32 kFirstTrapLimit = 8;
constexpr u32 kMaxTrapDoublings = 12;

bool waits_for_compiler() { return flags::CompileEagerly || !flags::BackgroundCompilation; }

bool is_usable(const CompiledEntry& entry) { return entry.code != nullptr && !entry.code->is_invalid; }

// A method that has never run has nothing linked, and its code would do nothing but trap.
void link_what_is_loaded(Thread& thread, MethodBody& body) {
  for (u32 bci = 0; bci < body.bytecode.size(); bci = Instruction(body.bytecode, bci).next_bci()) {
    if (op_of(cells_of(body) + bci) != dewar::Op::link ||
        !resolves_without_loading(*body.pool, Instruction(body.bytecode, bci).pool_index()))
      continue;
    // The instruction raises the error again if it runs.
    if (!link_instruction(thread, body, bci).ok()) take_exception(thread);
  }
}

void try_stored_code(Thread& thread, MethodBody& body, i32 bci) {
  {
    const std::lock_guard lock(compilation_state_lock());
    const CompiledEntry& entry = compilation_state_of(body).entry_at(body, bci);
    if (entry.code != nullptr || entry.recompilations > 0) return;
  }
  InstalledCode* code = admit_stored_code(thread, body, bci);
  if (code != nullptr && publish(thread, *code)) log_note(0, body, bci, "admitted", flags::ReadCode);
}

// What to call for that entry, if it has code.
Method* request(Thread& thread, MethodBody& body, i32 bci, u32 requests_needed) {
  if (*flags::ReadCode != '\0') try_stored_code(thread, body, bci);
  for (bool has_waited = false;; has_waited = true) {
    {
      const std::lock_guard lock(compilation_state_lock());
      CompiledEntry& entry = compilation_state_of(body).entry_at(body, bci);
      if (is_usable(entry)) return entry.callable;
      if (has_waited || ++entry.requests < requests_needed) return nullptr;
      enqueue(body, entry);
      if (!entry.is_queued || !waits_for_compiler()) return nullptr;
    }
    wait_for_compilation(thread, body, bci);
  }
}

}  // namespace

i32 initial_heat_budget(const MethodBody& body) {
  if (!flags::UseCompiler || body.method->kind > MethodKind::Native) return kNeverHot;
  return flags::CompileEagerly
             ? 0
             : static_cast<i32>(std::clamp<i64>(flags::CompileThreshold, 0, kNeverHot / kHeatOfCall) * kHeatOfCall);
}

bool on_hot_method(Thread& thread, MethodBody& body) {
  if (body.method->kind == MethodKind::Native && flags::UseCompiler) {
    body.heat_budget = kNeverHot;
    return compile_builtin(*body.method);
  }
  const bool can_compile = is_compiler_running() && !body.bytecode.empty();
  body.heat_budget = can_compile ? kRefill : initial_heat_budget(body);
  if (!can_compile) return false;
  if (flags::CompileEagerly) link_what_is_loaded(thread, body);
  const bool has_code = request(thread, body, kEntryBci, 0) != nullptr;
  if (has_code && flags::CompileEagerly) body.heat_budget = 0;
  return has_code;
}

Method* on_hot_loop(Thread& thread, MethodBody& body, u32 bci, u32 operand_count) {
  body.heat_budget = is_compiler_running() ? kRefill : initial_heat_budget(body);
  if (!is_compiler_running()) return nullptr;
  request(thread, body, kEntryBci, 0);
  return operand_count == 0 ? request(thread, body, static_cast<i32>(bci), flags::OsrThreshold / kRefill) : nullptr;
}

void on_trap(InstalledCode& code, MethodBody& where, i32 bci, Trap trap) {
  log_deoptimization(code, where, bci, trap);
  if (trap == Trap::None) return;
  const std::lock_guard lock(compilation_state_lock());
  if (trap >= Trap::Exception) {
    auto& failed = compilation_state_of(where).failed_speculations;
    if (std::ranges::find(failed, std::pair(bci, trap)) == failed.end()) failed.emplace_back(bci, trap);
  }
  CompiledEntry& entry = compilation_state_of(code.body()).entry_at(code.body(), code.object.header.entry_bci);
  const u32 limit = (flags::CompileEagerly ? 2 : kFirstTrapLimit) << std::min(entry.recompilations, kMaxTrapDoublings);
  if (entry.code != &code || entry.is_queued || ++code.trap_count < limit) return;
  ++entry.recompilations;
  code.trap_count = 0;
  if (waits_for_compiler()) {
    // Nothing may block here, so the next call waits instead.
    code.state = InstalledCode::State::Retired;
    entry.code = nullptr;
    entry.callable->entry = interpreter_entry_point;
    code.body().heat_budget = 0;
  } else {
    enqueue(code.body(), entry);
  }
}

}  // namespace dewar::jit
