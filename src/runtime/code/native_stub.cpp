#include "runtime/code/native_stub.h"

#include <cerrno>
#include <mutex>

#include "runtime/code/addresses.h"
#include "runtime/code/frame_values.h"
#include "runtime/code/stubs.h"

namespace dewar {
namespace {

using namespace arch;
using enum MachineType;
using Source = NativeCall::Source;

constexpr u32 kVectorResultSize = 16;

void store_errno(i32* buffer) {
  if (buffer != nullptr) *buffer = errno;
}

// One assembler serves all stubs, since it has a large buffer.
class StubWriter {
 protected:
  explicit StubWriter(MethodBody& body) : slots_{Slot::from_bits(bits_of_pointer(&body))} {
    a_.reset();
    sections_.header.is_stub = 1;
    sections_.relocations.push_back(SlotKind::Body);
  }

  Address slot_for(const void* pointer) {
    sections_.relocations.push_back(SlotKind::Function);
    slots_.push_back(Slot::from_bits(bits_of_pointer(pointer)));
    return {.offset = slot_offset(slots_.size() - 1)};
  }

  template <typename Function>
  void call(Function* function) {
    a_.call(slot_for(reinterpret_cast<const void*>(function)));
  }

  void enter_frame(u32 size) {
    frame_size_ = align_up(size + kReturnAddressSize, kStackAlignment) - kReturnAddressSize;
    a_.enter_frame(frame_size_);
    sections_.unwind_information = {{0, 0}, {a_.offset(), frame_size_}};
  }

  void leave_frame() {
    a_.leave_frame(frame_size_);
    sections_.unwind_information.push_back({a_.offset(), 0});
  }

  InstalledCode* install() {
    const std::span<const u8> instructions = a_.finish();
    sections_.instructions.assign(instructions.begin(), instructions.end());
    InstalledCode* code = InstalledCode::install(sections_.serialize(), slots_);
    if (code != nullptr) code->state = InstalledCode::State::InUse;
    return code;
  }

  static Assembler& shared_assembler() {
    [[clang::no_destroy]] static Assembler assembler;
    return assembler;
  }

  static inline std::mutex mutex;
  const std::lock_guard<std::mutex> lock_{mutex};
  Assembler& a_ = shared_assembler();
  CodeSections sections_;
  std::vector<Slot> slots_;
  u32 frame_size_ = 0;
};

// The frame is [C's stack arguments][a pc] anchor [unused][Java's arguments][the mirror][saved results]. To the walker
// it starts at the anchor, and seems to have been left at that pc, so it can be read at any moment while the thread is
// safe.
class NativeStubWriter : StubWriter {
 public:
  explicit NativeStubWriter(const NativeCall& call)
      : StubWriter(*call.body),
        call_(call),
        anchor_(static_cast<i32>(align_up(call.stack_bytes, 8) + kReturnAddressSize)) {
    for (const BasicType type : call.parameters) {
      if (type == BasicType::Reference) references_.push_back(mirror_slot_);
      mirror_slot_ += slot_count(type);
    }
    results_ = call.result_registers;
    if (results_.empty()) results_.push_back(is_floating_result() ? kNativeFloatResult : kTemporary);
  }

  InstalledCode* write() {
    enter_frame(anchor_ + stack_slot_offset(mirror_slot_ + 1 + results_.size()));
    save_arguments();
    a_.load_address(kTemporary, {.offset = kDescribedPc});
    a_.store(I64, {kStackPointer, anchor_ - static_cast<i32>(kReturnAddressSize)}, kTemporary);
    a_.load_address(kTemporary, {kStackPointer, anchor_});
    a_.store(I64, DEWAR_THREAD_FIELD(execution.exit_sp), kTemporary);
    if (call_.leaves_vm) leave_vm();
    pass_arguments();
    call_.function != nullptr ? call(call_.function) : a_.call(kSecondTemporary);
    if (!call_.returns_slot) take_result();
    return_to_java();
    describe();
    return install();
  }

 private:
  static constexpr i32 kDescribedPc = 1;

  bool is_floating_result() const {
    return !call_.returns_slot && (call_.result == BasicType::Float || call_.result == BasicType::Double);
  }
  Address stack_slot(u32 slot) const { return {kStackPointer, anchor_ + stack_slot_offset(slot)}; }
  Address saved_result(u32 index) const { return stack_slot(mirror_slot_ + 1 + index); }

  void save_arguments() {
    for (u32 slot = 0; slot < mirror_slot_; ++slot) {
      const bool in_register = slot < std::size(kArgumentRegisters);
      if (!in_register) a_.load(I64, kTemporary, argument_address(slot));
      a_.store(I64, stack_slot(slot), in_register ? kArgumentRegisters[slot] : kTemporary);
    }
    if (std::ranges::count(call_.arguments, Source::Mirror, &NativeCall::Argument::source) == 0) return;
    a_.load(I64, kTemporary, slot_for(call_.body->method->holder->mirror_slot));
    a_.load(kReferenceType, kTemporary, {kTemporary});
    a_.store(I64, stack_slot(mirror_slot_), kTemporary);
    references_.push_back(mirror_slot_);
  }

  // Thread::enter_safe and enter_managed, whose slow halves they call.
  void unless_stop_is_unwanted(void (*function)(Thread&)) {
    const Label done = a_.new_label();
    a_.branch({U8, Address{kThread, Thread::stop_request_offset()}, Condition::Equal, 0}, done);
    a_.move(kArgumentRegisters[0], kThread);
    call(function);
    a_.bind(done);
  }

  void leave_vm() {
    a_.fence(false);
    a_.store(I32, {kThread, Thread::safety_offset()}, 1);
    unless_stop_is_unwanted([](Thread& thread) { thread.enter_safe(); });
  }

  void return_to_vm() {
    a_.move_immediate(kSecondTemporary, 0);
    a_.exchange(I32, {kThread, Thread::safety_offset()}, kSecondTemporary);
    unless_stop_is_unwanted([](Thread& thread) { thread.enter_managed(); });
  }

  void compute(Register to, const NativeCall::Argument& argument) {
    const Label is_null = a_.new_label();
    switch (argument.source) {
      case Source::Value: return a_.load(I64, to, stack_slot(argument.slot));
      case Source::Mirror: return a_.load_address(to, stack_slot(mirror_slot_));
      case Source::Environment: return a_.load(I64, to, DEWAR_THREAD_FIELD(jni));
      case Source::Thread: return a_.move(to, kThread);
      case Source::Arguments: return a_.load_address(to, stack_slot(0));
      case Source::Handle:
      case Source::HeapAddress:
        a_.load(kReferenceType, to, stack_slot(argument.slot));
        a_.branch({kReferenceType, to, Condition::Equal, 0}, is_null);
        a_.load_address(to, argument.source == Source::Handle ? stack_slot(argument.slot) : field_address(to, 0));
        a_.bind(is_null);
        if (argument.source == Source::HeapAddress)
          a_.binary(BinaryOp::Add, I64, to, to, stack_slot(argument.slot + 1));
    }
  }

  void pass_arguments() {
    for (const NativeCall::Argument& argument : call_.arguments) {
      const bool in_register = argument.place.reg.is_valid();
      compute(in_register ? argument.place.reg : kSecondTemporary, argument);
      if (!in_register) a_.store(I64, {kStackPointer, argument.place.stack_offset}, kSecondTemporary);
    }
    if (call_.function == nullptr) compute(kSecondTemporary, call_.function_argument);
  }

  void take_result() {
    for (u32 index = 0; index < results_.size(); ++index) a_.store(I64, saved_result(index), results_[index]);
    if (call_.errno_buffer) {
      compute(kArgumentRegisters[0], *call_.errno_buffer);
      call(store_errno);
    }
    if (call_.leaves_vm) return_to_vm();
    if (call_.result_buffer) return fill_result_buffer();
    // C leaves the upper bits of a narrow result undefined.
    constexpr std::string_view kNarrow = "BZSCIF";
    const size_t narrow = kNarrow.find(static_cast<char>(call_.result));
    a_.load(narrow == std::string_view::npos ? I64 : std::min(static_cast<MachineType>(narrow), I32), kTemporary,
            saved_result(0));
    if (call_.result == BasicType::Boolean) a_.select({I32, kTemporary, Condition::NotEqual, 0}, kTemporary, 1, 0);
    if (call_.finish == nullptr) return;

    const Label done = a_.new_label();
    const bool is_object = call_.result == BasicType::Reference;
    if (!is_object) {
      a_.load_address(kSecondTemporary, {kStackPointer, anchor_});
      a_.branch({I64, kSecondTemporary, Condition::NotEqual, DEWAR_THREAD_FIELD(execution.locals_owner)}, done);
    }
    a_.move(kArgumentRegisters[0], kThread);
    a_.move(kArgumentRegisters[1], kTemporary);
    a_.move_immediate(kArgumentRegisters[2], is_object ? 1 : 0);
    call(call_.finish);
    a_.bind(done);
  }

  void fill_result_buffer() {
    compute(kSecondTemporary, *call_.result_buffer);
    i32 offset = 0;
    for (u32 index = 0; index < results_.size(); ++index) {
      a_.load(I64, kTemporary, saved_result(index));
      a_.store(I64, {kSecondTemporary, offset}, kTemporary);
      offset += results_[index].code < kGeneralRegisterCount ? sizeof(u64) : kVectorResultSize;
    }
  }

  void return_to_java() {
    const Label has_thrown = a_.new_label();
    leave_frame();
    a_.branch({kReferenceType, DEWAR_THREAD_FIELD(pending_exception), Condition::NotEqual, 0}, has_thrown);
    a_.return_to_caller();
    a_.bind(has_thrown);
    a_.move_immediate(kSecondTemporary, static_cast<i64>(RuntimeFunction::Unwind));
    a_.jump(DEWAR_THREAD_FIELD(execution.stubs.call_runtime));
  }

  void describe() {
    sections_.header.frame_size = frame_size_ - anchor_;
    sections_.pc_descriptors.push_back(
        {kDescribedPc, call_.is_java_frame ? 0 : kNoIndex, 0, 0, Resumption::Finish, Trap::None});
    sections_.scopes.push_back({kNoIndex, 0, 0, 0});
    FrameValueWriter(sections_.values).end_list();
    std::vector<u32>& map = sections_.reference_maps;
    map = {0, 0, mirror_slot_ / 32 + 1};
    map.resize(3 + map[2]);
    for (const u32 slot : references_) map[3 + slot / 32] |= 1U << slot % 32;
  }

  const NativeCall& call_;
  i32 anchor_;
  u32 mirror_slot_ = 0;
  std::vector<u32> references_;
  std::vector<Register> results_;
};

class UpcallStubWriter : StubWriter {
 public:
  explicit UpcallStubWriter(MethodBody& body) : StubWriter(body) {}

  InstalledCode* write(UpcallHandler handler, void* context) {
    const auto home = [](Register reg) { return Address{kStackPointer, 8 * reg.code}; };
    enter_frame(sizeof(SavedRegisters));
    for (const Register reg : kArgumentRegisters) a_.store(I64, home(reg), reg);
    for (const Register reg : kNativeFloatArguments) a_.store(I64, home(reg), reg);
    a_.load(I64, kArgumentRegisters[0], slot_for(context));
    a_.move(kArgumentRegisters[1], kStackPointer);
    a_.load_address(kArgumentRegisters[2], {kStackPointer, static_cast<i32>(frame_size_ + kReturnAddressSize)});
    call(handler);
    for (const Register reg : kNativeResults) a_.load(I64, reg, home(reg));
    leave_frame();
    a_.return_to_caller();
    return install();
  }
};

}  // namespace

void NativeCall::add_argument(Source source, u32 slot, bool is_floating) {
  const std::span<const Register> registers =
      is_floating ? std::span<const Register>(kNativeFloatArguments) : kArgumentRegisters;
  const auto unused = std::ranges::find_if(registers, [this](Register reg) {
    return std::ranges::none_of(arguments, [reg](const Argument& argument) { return argument.place.reg == reg; });
  });
  if (unused != registers.end()) return arguments.push_back({source, slot, {*unused}});
  arguments.push_back({source, slot, {.stack_offset = static_cast<i32>(stack_bytes)}});
  stack_bytes += sizeof(u64);
}

InstalledCode* generate_native_stub(const NativeCall& call) { return NativeStubWriter(call).write(); }

InstalledCode* generate_upcall_stub(MethodBody& body, UpcallHandler handler, void* context) {
  return UpcallStubWriter(body).write(handler, context);
}

}  // namespace dewar
