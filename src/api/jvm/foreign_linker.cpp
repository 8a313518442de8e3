// Downcalls and upcalls of java.lang.foreign. The library has already decided where each argument goes.
#include <cstring>

#include "api/builtins.h"
#include "api/jni/environment.h"
#include "base/check.h"
#include "gc/root_set.h"
#include "os/thread.h"
#include "runtime/call.h"
#include "runtime/classes/resolution.h"
#include "runtime/code/invalidation.h"
#include "runtime/code/native_stub.h"
#include "runtime/code/stubs.h"
#include "runtime/exceptions.h"
#include "runtime/threads/lifecycle.h"

namespace dewar {
namespace {

using Source = NativeCall::Source;

// jdk.internal.foreign.abi.StubLocations
enum Placeholder : u8 { kTargetAddress, kReturnBuffer, kCapturedState };

template <typename T>
T field_of(Ref<> object, const char* name, const char* descriptor) {
  return object->get<T>(lookup_field(object->type(), Symbol::intern(name), Symbol::intern(descriptor))->offset);
}

// A jdk.internal.foreign.abi.VMStorage.
struct Storage {
  explicit Storage(Ref<> storage)
      : type(field_of<i8>(storage, "type", "B")), index(field_of<i32>(storage, "indexOrOffset", "I")) {}

  NativePlace place() const {
    if (type == arch::kStackStorage) return {.stack_offset = index};
    return {{static_cast<u8>(type == arch::kVectorStorage ? arch::kGeneralRegisterCount + index : index)}};
  }

  i8 type;
  i32 index;
};

std::vector<BasicType> parameters_of(Ref<> method_type) {
  std::vector<BasicType> types;
  for (const Ref<> mirror : lib::MethodType_ptypes.get(method_type)->elements())
    types.push_back(class_of_mirror(mirror).basic_type);
  return types;
}

std::vector<arch::Register> registers_of(Ref<ObjectArray> storages) {
  std::vector<arch::Register> registers;
  for (const Ref<> storage : storages->elements()) registers.push_back(Storage(storage).place().reg);
  return registers;
}

MethodBody& body_for_stubs() {
  return std::ranges::find(lib::MethodHandle->methods, Symbol::intern("linkToNative"), &Method::name)->body();
}

// The "address" is that of a Method, which linkToNative calls.
i64 make_downcall(Thread&, Handle<> type, Handle<> /*abi*/, Handle<ObjectArray> argument_moves,
                  Handle<ObjectArray> result_moves, bool needs_result_buffer, i32 captured_state,
                  bool needs_transition) {
  NativeCall call{.body = &body_for_stubs(),
                  .is_java_frame = false,
                  .parameters = parameters_of(type.get()),
                  .result = class_of_mirror(lib::MethodType_rtype.get(type.get())).basic_type,
                  .leaves_vm = needs_transition};
  if (needs_result_buffer) call.result_registers = registers_of(result_moves.get());
  u32 slot = 0;
  for (size_t index = 0; index < call.parameters.size(); slot += slot_count(call.parameters[index++])) {
    // The offset that goes with a heap object has no place of its own.
    if (!argument_moves->at(index)) continue;
    const Storage storage(argument_moves->at(index));
    const NativeCall::Argument argument{
        call.parameters[index] == BasicType::Reference ? Source::HeapAddress : Source::Value, slot, storage.place()};
    if (storage.type != arch::kPlaceholderStorage) {
      call.arguments.push_back(argument);
      if (storage.type == arch::kStackStorage)
        call.stack_bytes = std::max<u32>(call.stack_bytes, storage.index + sizeof(u64));
    } else if (storage.index == kTargetAddress) {
      call.function_argument = argument;
    } else if (storage.index == kReturnBuffer) {
      call.result_buffer = argument;
    } else if (captured_state != 0) {
      call.errno_buffer = argument;
    }
  }
  const InstalledCode* code = generate_native_stub(call);
  if (code == nullptr) return 0;
  auto* callable = new Method{};
  callable->argument_slots = slot;
  callable->entry = code->entry();
  return static_cast<i64>(bits_of_pointer(callable));
}

bool free_downcall(Thread&, i64 address) {
  const std::unique_ptr<Method> callable(pointer_from_bits<Method>(address));
  retire(*InstalledCode::containing(callable->entry));
  return true;
}

RootSet& upcall_targets() {
  [[clang::no_destroy]] static RootSet roots;
  return roots;
}

struct Upcall {
  Ref<>* handle;
  std::vector<std::pair<BasicType, NativePlace>> arguments;
  std::vector<arch::Register> results;
  bool has_result_buffer;
};

Slot java_value(BasicType type, Slot raw) {
  switch (type) {
    case BasicType::Boolean: return raw.as<bool>();
    case BasicType::Byte: return raw.as<i8>();
    case BasicType::Char: return raw.as<u16>();
    case BasicType::Short: return raw.as<i16>();
    default: return slot_count(type) == 2 ? raw : Slot(raw.as<i32>());
  }
}

// A thread that native code made stays attached until it ends.
Thread& attach_for_upcalls() {
  struct Attachment {
    ~Attachment() {
      if (Thread* thread = Thread::current()) {
        thread->enter_managed();
        detach_current_thread(*thread);
      }
    }
  };
  Thread& thread = attach_current_thread();
  thread_local const Attachment attachment;
  if (!bind_attached_thread(thread, nullptr, nullptr, true).ok()) fatal("cannot attach a thread for an upcall");
  thread.enter_safe();
  return thread;
}

void run_upcall(void* context, SavedRegisters& registers, const u8* stack) {
  const Upcall& upcall = *static_cast<const Upcall*>(context);
  Thread& thread = Thread::current() != nullptr ? *Thread::current() : attach_for_upcalls();
  if (!thread.is_safe()) fatal("an upcall from a critical function");
  thread.enter_managed();
  Slot result_buffer[2 * std::size(arch::kNativeResults)];
  Slot* next = thread.execution.arguments;
  *next++ = *upcall.handle;
  if (upcall.has_result_buffer) *std::exchange(next, next + 2) = Slot::from_bits(bits_of_pointer(result_buffer));
  for (const auto& [type, place] : upcall.arguments) {
    *next = java_value(
        type, place.reg.is_valid() ? registers[place.reg] : *reinterpret_cast<const Slot*>(stack + place.stack_offset));
    next += slot_count(type);
  }
  Method& target = method_of_member_name(lib::LambdaForm_vmentry.get(lib::MethodHandle_form.get(*upcall.handle)));
  const Slot result = stubs.call_java(thread, target, target.entry);
  // The library catches what the target throws, and exits.
  if (thread.pending_exception) {
    describe_exception(thread);
    fatal("an exception left an upcall");
  }
  const Slot* source = upcall.has_result_buffer ? result_buffer : &result;
  for (const arch::Register reg : upcall.results) {
    registers[reg] = *source;
    source += reg.code < arch::kGeneralRegisterCount ? 1 : 2;
  }
  thread.enter_safe();
}

i64 make_upcall(Thread&, Handle<> handle, Handle<> /*abi*/, Handle<> convention, bool has_result_buffer,
                i64 /*buffer_size*/) {
  constexpr const char* kStorages = "[Ljdk/internal/foreign/abi/VMStorage;";
  const auto places = field_of<Ref<ObjectArray>>(convention.get(), "argRegs", kStorages);
  auto upcall = std::make_unique<Upcall>(
      Upcall{.results = registers_of(field_of<Ref<ObjectArray>>(convention.get(), "retRegs", kStorages)),
             .has_result_buffer = has_result_buffer});
  const std::vector<BasicType> types = parameters_of(lib::MethodHandle_type.get(handle.get()));
  for (size_t index = has_result_buffer ? 1 : 0; index < types.size(); ++index)
    upcall->arguments.emplace_back(types[index], Storage(places->at(index)).place());
  const InstalledCode* code = generate_upcall_stub(body_for_stubs(), run_upcall, upcall.get());
  if (code == nullptr) return 0;
  upcall.release()->handle = upcall_targets().add(handle.get());
  return static_cast<i64>(bits_of_pointer(code->entry()));
}

bool free_upcall(Thread&, i64 address) {
  InstalledCode* code = InstalledCode::containing(pointer_from_bits<u8>(address));
  if (code == nullptr) return false;
  const std::unique_ptr<Upcall> upcall(pointer_from_bits<Upcall>(code->slot(kUpcallContextSlot).bits()));
  upcall_targets().remove(upcall->handle);
  retire(*code);
  return true;
}

const Builtins kDowncalls("jdk/internal/foreign/abi/NativeEntryPoint",
                          {no_registration(), builtin<make_downcall>("makeDowncallStub"),
                           builtin<free_downcall>("freeDowncallStub0")});
const Builtins kUpcalls("jdk/internal/foreign/abi/UpcallLinker",
                        {no_registration(), builtin<make_upcall>("makeUpcallStub")});
const Builtins kUpcallStubs("jdk/internal/foreign/abi/UpcallStubs",
                            {no_registration(), builtin<free_upcall>("freeUpcallStub0")});

}  // namespace

JVM_EXPORT jboolean JVM_IsForeignLinkerSupported() { return JNI_TRUE; }

}  // namespace dewar
