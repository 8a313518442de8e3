// The interpreter is a set of small functions, one for each Op, that end by jumping to the next. They share one
// signature and save no registers, so the machine state stays in registers from the first instruction to the last.
//
// A handler that calls the runtime first saves `pc` and `sp` in the frame, so that the collector and stack traces see
// the frame as it is before the instruction. Such work is kept in cold handlers, which leaves the hot ones frameless.
#pragma once

#include <algorithm>

#include "interpreter/cells.h"
#include "runtime/code/stubs.h"
#include "runtime/exceptions.h"

// `sp` is one past the top operand. `callee` means something only to the handlers that call.
#define HANDLER_PARAMETERS                                                               \
  [[maybe_unused]] Thread &thread, [[maybe_unused]] Cell *pc, [[maybe_unused]] Slot *sp, \
      [[maybe_unused]] Slot *locals, [[maybe_unused]] InterpreterFrame *frame, [[maybe_unused]] Method *callee
#define HANDLER(name) __attribute__((preserve_none)) InterpreterExit name(HANDLER_PARAMETERS)
#define COLD_HANDLER(name) [[gnu::noinline]] HANDLER(name)

#define CONTINUE_IN(...) [[clang::musttail]] return __VA_ARGS__(thread, pc, sp, locals, frame, callee)
#define DISPATCH() CONTINUE_IN(handlers[pc->op])
#define NEXT(length) \
  pc += (length);    \
  DISPATCH()

// The value of a Result from the runtime; or else the exception is dispatched from the current instruction.
#define CALL_RUNTIME(...)                      \
  ({                                           \
    save(thread, pc, sp, frame);               \
    const auto runtime_result = (__VA_ARGS__); \
    if (!runtime_result.ok()) [[unlikely]]     \
      CONTINUE_IN(dispatch_exception);         \
    runtime_result.value();                    \
  })
#define THROW(...)                \
  save(thread, pc, sp, frame);    \
  static_cast<void>(__VA_ARGS__); \
  CONTINUE_IN(dispatch_exception)

namespace dewar::interpreter {

using Handler = InterpreterExit(__attribute__((preserve_none)) *)(HANDLER_PARAMETERS);

inline Handler handlers[static_cast<size_t>(Op::count)];

inline void install(Op first, std::initializer_list<Handler> consecutive) {
  std::ranges::copy(consecutive, &handlers[static_cast<size_t>(first)]);
}

void install_value_handlers();
void install_control_handlers();
void install_object_handlers();
void install_call_handlers();

inline void save(Thread& thread, Cell* pc, Slot* sp, InterpreterFrame* frame) {
  frame->pc = pc;
  frame->depth = sp - frame->operands();
  thread.execution.top_frame = frame;
}

// Finds a handler for the pending exception, starting at `pc`, or leaves the activation.
HANDLER(dispatch_exception);
HANDLER(throw_null_pointer);

// Calls `callee` with the arguments on top of the stack.
HANDLER(invoke_method);

// Pops the frame and calls `callee`, a compiled loop, in its place, with the frame's locals as the argument.
HANDLER(enter_compiled_loop);

template <typename T>
constexpr u32 kSlotsOf = std::is_same_v<T, i64> || std::is_same_v<T, double> ? 2 : 1;

}  // namespace dewar::interpreter
