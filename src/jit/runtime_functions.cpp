// The C++ side of the calls that compiled code makes to the runtime.
#include "base/check.h"
#include "base/flags.h"
#include "gc/root_set.h"
#include "interpreter/activation.h"
#include "jit/deoptimization.h"
#include "jit/unloading_hooks.h"
#include "runtime/allocation.h"
#include "runtime/call.h"
#include "runtime/instruction_errors.h"
#include "runtime/stack/overflow.h"
#include "runtime/threads/monitors.h"

namespace dewar {
namespace {

Result<Slot> new_nested_arrays(Thread& thread, const Slot* arguments) {
  std::vector<i32> lengths(arguments[1].as<u32>());
  for (size_t index = 0; index < lengths.size(); ++index) lengths[index] = arguments[2 + index].as<i32>();
  return TRY(new_multi_array(thread, class_with_id(arguments[0].as<ClassId>()), lengths));
}

// Compiled code leaves out the write barrier while it fills a new instance, which is right only if that is young.
Result<Slot> new_instance_without_barriers(Thread& thread, const Class& type) {
  const Ref<> object = TRY(new_instance(thread, type));
  if (!is_young(object)) note_reference_stores(&*object, type.instance_size);
  return object;
}

Result<Slot> perform(Thread& thread, RuntimeFunction function, const Slot* arguments) {
  using enum RuntimeFunction;
  const auto class_at = [&](u32 index) -> Class& { return class_with_id(arguments[index].as<ClassId>()); };
  switch (function) {
    case Unwind: return Thrown{};
    case Throw: return rethrow(thread, arguments[0].ref());
    case ThrowNullPointer: return raise(thread, exception::NullPointer);
    case ThrowDivisionByZero: return raise_division_by_zero(thread);
    case ThrowOutOfBounds: return raise_out_of_bounds(thread, arguments[0].as<i32>(), arguments[1].as<i32>());
    case ThrowClassCast: return raise_class_cast(thread, arguments[0].ref()->type(), class_at(1));
    case CheckStack: TRY(check_stack_room(thread, thread.execution.top_frame->end())); [[fallthrough]];
    case Poll: thread.poll(); return Slot();
    case NewInstance: return new_instance_without_barriers(thread, class_at(0));
    case NewArray: return TRY(new_array(thread, class_at(0), arguments[1].as<i32>()));
    case NewMultiArray: return new_nested_arrays(thread, arguments);
    case MonitorEnter: monitor_enter(thread, arguments[0].ref(), Blocking::MayUnmount); return Slot();
    default: DEWAR_UNREACHABLE();
  }
}

void stress_deoptimization(Thread& thread) {
  static std::atomic<i64> calls;
  if (++calls % flags::StressDeoptimization != 0) return;
  for (StackWalker frame(thread.execution); !frame.done(); frame.next())
    if (frame.kind() == StackWalker::Kind::Compiled) frame.mark();
}

Continuation run_runtime_function(Thread& thread, RuntimeFunction function) {
  const Slot* arguments = thread.execution.arguments;
  if (function == RuntimeFunction::MonitorExit) {
    if (monitor_exit(thread, arguments[0].ref())) return {};
    // The interpreter will throw. An exception that is already on its way out of the method has no descriptor.
    const StackWalker frame(thread.execution);
    const bool can_repeat =
        find_by_pc(frame.code().object.pc_descriptors, frame.code().offset_of(frame.pc())) != nullptr;
    return can_repeat ? jit::deoptimize(thread, frame, Trap::None) : Continuation{};
  }
  if (function == RuntimeFunction::Deoptimize || function == RuntimeFunction::DeoptimizeLater) {
    const StackWalker frame(thread.execution);
    return jit::deoptimize(thread, frame,
                           function == RuntimeFunction::Deoptimize ? frame.descriptor().trap : Trap::None);
  }
  if (flags::StressDeoptimization > 0) stress_deoptimization(thread);
  const Result<Slot> result = perform(thread, function, arguments);
  if (!result.ok()) return jit::unwind(thread);
  (*reinterpret_cast<SavedRegisters*>(thread.execution.exit_sp))[arch::kTemporary] = result.value();
  return {};
}

}  // namespace

void create_execution_engine() {
  create_code_space();
  start_unloading(jit::unloading_hooks());
  interpreter::install_handlers();
  generate_stubs({interpreter::enter, interpreter::resume, run_runtime_function});
}

}  // namespace dewar
