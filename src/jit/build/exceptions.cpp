// Checks that throw, and the paths from a throw to its handler.
//
// Only handlers that have run are compiled. An exception that another might catch leaves through the runtime, which
// then deoptimises the frame; one that none can catch costs the graph nothing.
#include "jit/build/method_builder.h"

namespace dewar::jit {
namespace {

constexpr float kExceptionProbability = 0.001F;

bool covers(const ExceptionHandler& handler, i32 bci) { return handler.start_bci <= bci && bci < handler.end_bci; }

}  // namespace

void MethodBuilder::require(Test test, RuntimeFunction otherwise, std::initializer_list<Node*> arguments) {
  if (emit_.decide(test) == true) return;
  if (!has_failed(Trap::Exception)) return emit_.guard(test, Trap::Exception, state_before());
  const Position passed = emit_.split(test.negated(), kExceptionProbability);
  throw_from_runtime(otherwise, arguments);
  emit_.here = passed;
}

void MethodBuilder::throw_from_runtime(RuntimeFunction function, std::initializer_list<Node*> arguments) {
  if (!emit_.is_reachable()) return;
  emit_.append({.op = Op::CallRuntime, .value = static_cast<i64>(function), .state = capture(Resumption::Finish, 0)},
               arguments);
  catch_exceptions_of_call();
  emit_.finish({.op = Op::Unreachable});
}

bool MethodBuilder::has_reached_handler() const {
  for (u32 index = 0; index < body_.handlers.size(); ++index)
    if (covers(body_.handlers[index], bci_) && handler_reached(cells_, index) != 0) return true;
  return caller_ != nullptr && caller_->has_reached_handler();
}

void MethodBuilder::catch_exceptions_of_call() {
  if (!emit_.is_reachable() || !has_reached_handler()) return;
  Block* from = emit_.finish({.op = Op::Try});
  const Position returned = emit_.successor(from, 1);
  emit_.here = emit_.successor(from, kExceptionProbability);
  dispatch_exception(emit_.append({.op = Op::Exception, .type = Type::Ref, .object = {.is_non_null = true}}, {}));
  emit_.here = returned;
}

void MethodBuilder::dispatch_exception(Node* exception) {
  const auto leave_to_runtime = [&] {
    emit_.append({.op = Op::CallRuntime,
                  .value = static_cast<i64>(RuntimeFunction::Throw),
                  .state = capture(Resumption::Finish, 0)},
                 {exception});
    emit_.finish({.op = Op::Unreachable});
  };
  if (!has_reached_handler()) return leave_to_runtime();

  for (u32 index = 0; index < body_.handlers.size() && emit_.is_reachable(); ++index) {
    const ExceptionHandler& handler = body_.handlers[index];
    if (!covers(handler, bci_)) continue;
    std::vector<Position> uncaught;
    if (handler.catch_type != 0) {
      Class* caught = resolved_class(*body_.pool, handler.catch_type);
      if (caught == nullptr) return leave_to_runtime();
      test_subtype(exception, *caught, nullptr, &uncaught);
    }
    if (handler_reached(cells_, index) == 0) {
      leave_to_runtime();
    } else {
      const u32 depth = std::exchange(depth_, 1);
      Node* bottom = std::exchange(values_[body_.max_locals], exception);
      jump_to(handler.handler_bci);
      values_[body_.max_locals] = bottom;
      depth_ = depth;
    }
    rejoin(uncaught);
  }
  if (!emit_.is_reachable()) return;
  if (caller_ == nullptr) return leave_to_runtime();
  if (lock_ != nullptr) exit_monitor(lock_, nullptr);
  caller_->dispatch_exception(exception);
}

}  // namespace dewar::jit
