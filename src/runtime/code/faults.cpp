#include "runtime/code/faults.h"

#include "runtime/code/installed_code.h"
#include "runtime/threads/thread.h"

namespace dewar {

namespace {

[[noreturn]] void leave_guarded_access() {
  __builtin_longjmp(std::exchange(Thread::current()->execution.after_memory_fault, nullptr), 1);
}

}  // namespace

const u8* continuation_after_fault(const u8* pc, bool is_unbacked_page) {
  const Thread* thread = Thread::current();
  if (is_unbacked_page && thread != nullptr && thread->execution.after_memory_fault != nullptr)
    return reinterpret_cast<const u8*>(leave_guarded_access);
  const InstalledCode* code = InstalledCode::containing(pc);
  if (code == nullptr) return nullptr;
  const PcTransfer* check = find_by_pc(code->object.null_check_table, code->offset_of(pc));
  return check != nullptr ? code->entry() + check->target : nullptr;
}

const Method* compiled_method_at(const u8* pc) {
  const InstalledCode* code = InstalledCode::containing(pc);
  return code != nullptr ? code->body().method : nullptr;
}

void anchor_crashed_stack(const u8* pc, u8* sp) {
  const InstalledCode* code = InstalledCode::containing(pc);
  Thread* thread = Thread::current();
  if (code == nullptr || thread == nullptr) return;
  // In a prologue or an epilogue there is no frame yet, and the walk starts at the caller.
  const auto& rows = code->object.unwind_information;
  const auto row = std::ranges::upper_bound(rows, code->offset_of(pc), {}, &UnwindRow::pc) - 1;
  if (row->frame_bytes == 0) {
    thread->execution.exit_sp = sp + sizeof pc;
  } else {
    reinterpret_cast<const u8**>(sp)[-1] = pc;
    thread->execution.exit_sp = sp;
  }
}

}  // namespace dewar
