#include "jit/compiler_thread.h"

#include <condition_variable>
#include <deque>

#include "base/flags.h"
#include "jit/compiler.h"
#include "jit/compiler_log.h"
#include "jit/stored_code.h"
#include "runtime/call.h"
#include "runtime/code/assumptions.h"
#include "runtime/collection.h"
#include "runtime/stack/interpreter_frame.h"
#include "runtime/threads/safepoint.h"

namespace dewar {
namespace jit {
namespace {

// After this many recompilations a method stops leaving out paths that have not run.
constexpr u32 kSpeculativeCompilations = 6;

struct Task {
  MethodBody* body;
  i32 bci;
  bool speculates;
};

// Guarded by compilation_state_lock().
[[clang::no_destroy]] std::deque<Task> queue;
[[clang::no_destroy]] std::condition_variable queue_changed;
[[clang::no_destroy]] std::condition_variable task_finished;
const MethodBody* being_compiled = nullptr;
std::atomic<bool> is_running;

Task take_task(Thread& thread) {
  const SafeRegion safe(thread);
  std::unique_lock lock(compilation_state_lock());
  queue_changed.wait(lock, [] { return !queue.empty(); });
  const Task task = queue.front();
  queue.pop_front();
  being_compiled = task.body;
  return task;
}

bool is_selected(const MethodBody& body, u32 number) {
  if (number < flags::CompileFirst || (flags::CompileLast >= 0 && number > flags::CompileLast)) return false;
  return *flags::CompileOnly == '\0' || matches_any(flags::CompileOnly, body.method->qualified_name());
}

bool compile(Thread& thread, const Task& task, u32 number, arch::Assembler& assembler) {
  const CompilationTimer timer;
  const bool stores = *flags::WriteCode != '\0';
  Compilation compilation(*task.body, task.bci,
                          stores ? RuntimeView::Audience::AnyRun : RuntimeView::Audience::ThisRun);
  const char* failure = compilation.run(thread, assembler, task.speculates);
  InstalledCode* code = failure == nullptr ? compilation.install() : nullptr;
  // Code that has been replaced waits for a full collection. If that frees too little, the space stays full.
  static size_t used_after_collection = 0;
  if (failure == nullptr && code == nullptr &&
      allocated_code_bytes() > used_after_collection + flags::ReservedCodeCacheSize / 8) {
    collect_fully(thread, "CodeCache GC Threshold");
    used_after_collection = allocated_code_bytes();
    code = compilation.install();
  }
  if (code == nullptr) {
    log_note(number, *task.body, task.bci, "not compiled", failure != nullptr ? failure : "the code space is full");
    return false;
  }
  code->number = number;
  if (const char* reason = stores ? store_code(compilation) : nullptr)
    log_note(number, *task.body, task.bci, "not stored", reason);
  publish(thread, *code);
  log_compilation(*code, compilation.bytecode_size(), timer);
  return true;
}

void serve(Thread& thread) {
  arch::Assembler assembler;
  for (u32 number = 1;; ++number) {
    const Task task = take_task(thread);
    // Leaving out paths can leave a loop with no way in but its back edge.
    const bool succeeded = is_selected(*task.body, number) &&
                           (compile(thread, task, number, assembler) ||
                            (task.speculates && compile(thread, {task.body, task.bci, false}, number, assembler)));
    const std::lock_guard lock(compilation_state_lock());
    CompiledEntry& entry = compilation_state_of(*task.body).entry_at(*task.body, task.bci);
    being_compiled = nullptr;
    entry.is_queued = false;
    entry.has_failed = !succeeded;
    task_finished.notify_all();
  }
}

}  // namespace

bool is_compiler_running() { return is_running; }

void enqueue(MethodBody& body, CompiledEntry& entry) {
  if (entry.is_queued || entry.has_failed) return;
  entry.is_queued = true;
  const Task task{&body, entry.bci, entry.recompilations < kSpeculativeCompilations};
  // A thread that is stuck in a loop, or in code that keeps trapping, gains most from a prompt answer.
  entry.bci != kEntryBci || entry.code != nullptr ? queue.push_front(task) : queue.push_back(task);
  queue_changed.notify_one();
}

void note_queued_methods() {
  const std::lock_guard lock(compilation_state_lock());
  for (const Task& task : queue) task.body->method->holder->note_use();
  if (being_compiled != nullptr) being_compiled->method->holder->note_use();
}

void wait_for_compilation(Thread& thread, MethodBody& body, i32 bci) {
  const SafeRegion safe(thread);
  std::unique_lock lock(compilation_state_lock());
  task_finished.wait(lock, [&] { return !compilation_state_of(body).entry_at(body, bci).is_queued; });
}

bool publish(Thread& thread, InstalledCode& code) {
  const BlockingLock hierarchy(thread, hierarchy_lock());
  const bool is_valid = adopt_assumptions(thread, code);
  code.state = is_valid ? InstalledCode::State::InUse : InstalledCode::State::Retired;
  if (!is_valid) return false;
  const std::lock_guard lock(compilation_state_lock());
  CompilationState& state = compilation_state_of(code.body());
  CompiledEntry& entry = state.entry_at(code.body(), code.object.header.entry_bci);
  if (InstalledCode* old = std::exchange(entry.code, &code)) old->state = InstalledCode::State::Retired;
  entry.callable->entry.store(code.entry(), std::memory_order_release);
  if (entry.bci == kEntryBci) state.code_size = code.object.instructions.size();
  return true;
}

}  // namespace jit

void start_compiler(Thread&) {
  if (!flags::UseCompiler) return;
  start_service_thread("Compiler", jit::serve);
  jit::is_running = true;
}

}  // namespace dewar
