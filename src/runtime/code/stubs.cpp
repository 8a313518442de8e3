#include "runtime/code/stubs.h"

#include <cstring>

#include "base/check.h"
#include "runtime/code/addresses.h"
#include "runtime/code/installed_code.h"

namespace dewar {
namespace {

using namespace arch;
using enum MachineType;

constexpr u64 kSavedRegisters = kAllocatableGeneral | kAllocatableFloat | kTemporary.bit();

class StubGenerator {
 public:
  explicit StubGenerator(const StubTargets& targets) : targets_(targets) {}

  void generate() {
    entry_frame();
    continue_at();
    resume_frames();
    activation();
    runtime_call();
    interface_dispatch();
    const std::span<const u8> code = a_.finish();
    u8* start = allocate_code(code.size());
    DEWAR_CHECK(!code.empty() && start != nullptr);
    std::ranges::copy(code, start);
    for (const auto& [variable, offset] : exports_) *variable = start + offset;
  }

 private:
  template <typename Pointer>
  void publish(Pointer& variable) {
    // NOLINTNEXTLINE(bugprone-casting-through-void): a function pointer has no const to keep.
    exports_.emplace_back(static_cast<const u8**>(static_cast<void*>(&variable)), a_.offset());
  }

  void establish_registers(Register thread) {
    a_.move(kThread, thread);
    a_.move_immediate(kHeapBase, bits_of_pointer(heap_base));
  }

  void load_arguments() {
    for (u32 slot = 0; slot < std::size(kArgumentRegisters); ++slot)
      a_.load(I64, kArgumentRegisters[slot], argument_address(slot));
  }

  // Calls function(thread, argument), leaving the stack walkable.
  template <typename Function>
  void call_cpp(Function* function, Register argument) {
    a_.move(kArgumentRegisters[1], argument);
    a_.move(kArgumentRegisters[0], kThread);
    a_.store(I64, DEWAR_THREAD_FIELD(execution.exit_sp), kStackPointer);
    a_.move_immediate(kTemporary, bits_of_pointer(function));
    a_.call(kTemporary);
  }

  void entry_frame() {
    const auto saved = [](u32 index) {
      return Address{kStackPointer, static_cast<i32>(sizeof(EntryFrame) + 8 * index)};
    };
    const Address exit_sp{kStackPointer, offsetof(EntryFrame, exit_sp)};
    const Address previous{kStackPointer, offsetof(EntryFrame, previous)};
    publish(stubs.call_java);
    a_.enter_frame(Stubs::kEntrySize);
    for (u32 index = 0; index < std::size(kNativeCalleeSaved); ++index)
      a_.store(I64, saved(index), kNativeCalleeSaved[index]);
    establish_registers(kArgumentRegisters[0]);
    a_.load(I64, kTemporary, DEWAR_THREAD_FIELD(execution.exit_sp));
    a_.store(I64, exit_sp, kTemporary);
    a_.load(I64, kTemporary, DEWAR_THREAD_FIELD(execution.entry_frame));
    a_.store(I64, previous, kTemporary);
    a_.store(I64, DEWAR_THREAD_FIELD(execution.entry_frame), kStackPointer);
    a_.move(kTemporary, kArgumentRegisters[1]);
    a_.move(kSecondTemporary, kArgumentRegisters[2]);
    load_arguments();
    a_.call(kSecondTemporary);
    publish(stubs.entry_return);
    a_.load(I64, kSecondTemporary, previous);
    a_.store(I64, DEWAR_THREAD_FIELD(execution.entry_frame), kSecondTemporary);
    a_.load(I64, kSecondTemporary, exit_sp);
    a_.store(I64, DEWAR_THREAD_FIELD(execution.exit_sp), kSecondTemporary);
    for (u32 index = 0; index < std::size(kNativeCalleeSaved); ++index)
      a_.load(I64, kNativeCalleeSaved[index], saved(index));
    a_.leave_frame(Stubs::kEntrySize);
    a_.return_to_caller();
  }

  void continue_at() {
    publish(stubs.continue_at);
    establish_registers(kArgumentRegisters[0]);
    a_.move(kStackPointer, kArgumentRegisters[1]);
    a_.move_immediate(kTemporary, 0);
    a_.jump(kArgumentRegisters[2]);
  }

  void resume_frames() {
    constexpr i32 kPadding = kStackAlignment - kReturnAddressSize;
    publish(stubs.resume_frames);
    a_.enter_frame(kPadding);
    a_.binary(BinaryOp::Sub, I64, kStackPointer, kStackPointer, kArgumentRegisters[2]);
    a_.load_address(kArgumentRegisters[0], {kStackPointer, kPadding});
    a_.move_immediate(kTemporary, bits_of_pointer(&std::memcpy));
    a_.call(kTemporary);
    a_.move_immediate(kTemporary, 0);
    a_.leave_frame(kPadding);
    a_.return_to_caller();
  }

  void activation() {
    const Label call_compiled = a_.new_label();
    const Label leave = a_.new_label();
    const Label unwind = a_.new_label();
    a_.align(32);
    a_.bind(interpreter_entry_);
    publish(interpreter_entry_point);
    publish(stubs.activation_start);
    for (u32 slot = 0; slot < std::size(kArgumentRegisters); ++slot)
      a_.store(I64, argument_address(slot), kArgumentRegisters[slot]);
    a_.enter_frame(Stubs::kActivationSize);
    call_cpp(targets_.enter_interpreter, kTemporary);
    a_.branch({I64, kTemporary, Condition::Equal, 0}, leave);

    a_.bind(call_compiled);
    load_arguments();
    a_.call(Address{kTemporary, offsetof(Method, entry)});
    publish(stubs.activation_return);
    call_cpp(targets_.resume_interpreter, kTemporary);
    a_.branch({I64, kTemporary, Condition::NotEqual, 0}, call_compiled);

    a_.bind(leave);
    publish(stubs.activation_end);
    a_.move(kTemporary, kNativeSecondResult);
    a_.leave_frame(Stubs::kActivationSize);
    a_.branch({kReferenceType, DEWAR_THREAD_FIELD(pending_exception), Condition::NotEqual, 0}, unwind);
    a_.return_to_caller();
    a_.bind(unwind);
    tail_call_runtime(RuntimeFunction::Unwind);
  }

  void tail_call_runtime(RuntimeFunction function) {
    a_.move_immediate(kSecondTemporary, static_cast<i64>(function));
    a_.jump(call_runtime_);
  }

  template <typename Action>
  void for_each_saved_register(Action action) {
    for (u8 code = 0; code < kRegisterCount; ++code)
      if ((kSavedRegisters >> code & 1) != 0) action(Register{code}, Address{kStackPointer, 8 * code});
  }

  void runtime_call() {
    publish(stubs.deoptimize_later);
    a_.push_return_address({kStackPointer});
    tail_call_runtime(RuntimeFunction::DeoptimizeLater);
    publish(stubs.entries.deoptimize);
    tail_call_runtime(RuntimeFunction::Deoptimize);

    const Label elsewhere = a_.new_label();
    a_.align(32);
    a_.bind(call_runtime_);
    publish(stubs.entries.call_runtime);
    a_.enter_frame(Stubs::kRuntimeCallSize);
    for_each_saved_register([this](Register reg, Address home) { a_.store(I64, home, reg); });
    call_cpp(targets_.run_runtime_function, kSecondTemporary);
    publish(stubs.runtime_call_return);
    a_.branch({I64, kTemporary, Condition::NotEqual, 0}, elsewhere);
    for_each_saved_register([this](Register reg, Address home) { a_.load(I64, reg, home); });
    a_.leave_frame(Stubs::kRuntimeCallSize);
    a_.return_to_caller();

    a_.bind(elsewhere);
    a_.load(I64, kSecondTemporary, {kStackPointer, 8 * kTemporary.code});
    a_.move(kStackPointer, kTemporary);
    a_.move(kTemporary, kSecondTemporary);
    a_.jump(kNativeSecondResult);
  }

  // Called in place of an interface method when the first probe has missed. It goes on to an empty entry.
  void interface_dispatch() {
    const Label probe = a_.new_label();
    const Label found = a_.new_label();
    a_.align(64);
    publish(stubs.entries.dispatch_interface);
    a_.bind(probe);
    a_.binary(BinaryOp::Add, I32, kDispatchIndex, kDispatchIndex, 1);
    const Address entry = emit_dispatch_probe(a_);
    a_.branch({I64, entry, Condition::Equal, kTemporary}, found);
    a_.branch({I64, entry, Condition::NotEqual, 0}, probe);
    a_.store(I8, DEWAR_THREAD_FIELD(execution.callee_needs_selection), 1);
    a_.jump(interpreter_entry_);

    a_.bind(found);
    a_.load(I64, kTemporary, entry + offsetof(DispatchTable::Entry, target));
    a_.jump(Address{kTemporary, offsetof(Method, entry)});
  }

  const StubTargets& targets_;
  Assembler a_;
  Label call_runtime_ = a_.new_label();
  Label interpreter_entry_ = a_.new_label();
  std::vector<std::pair<const u8**, u32>> exports_;
};

}  // namespace

void generate_stubs(const StubTargets& targets) { StubGenerator(targets).generate(); }

}  // namespace dewar
