// Calls from Java into native methods: builtins, and C functions with JNI's calling convention.
#include <ffi.h>

#include <array>
#include <tuple>

#include "api/builtins.h"
#include "api/jni/environment.h"
#include "api/jni/native_methods.h"
#include "base/check.h"
#include "runtime/call.h"
#include "runtime/classes/loading.h"

namespace dewar {
namespace {

// An argument or a result, as a C function has it. Narrow integers are extended to 32 bits.
using Word = std::uintptr_t;

// Nearly all native methods take a few integers and references, which the supported ABIs pass one to a word, and whose
// callers clean up. Those are called as a function of this many words, many times faster than libffi could.
constexpr size_t kDirectWords = 8;
using DirectFunction = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word);

// What Method::native_binding points to.
struct Binding {
  BuiltinFunction builtin;
  std::atomic<void*> function;
  std::span<BasicType> parameters;  // With the receiver.
  ffi_cif* interface;               // Null if the function is called directly.
};

template <typename T>
std::span<T> allocate_for(const Method& method, size_t count) {
  return {static_cast<T*>(allocate_metadata(*method.holder, count * sizeof(T))), count};
}

bool is_floating(BasicType type) { return type == BasicType::Float || type == BasicType::Double; }

ffi_type* ffi_type_of(BasicType type) {
  switch (type) {
    case BasicType::Boolean: return &ffi_type_uint8;
    case BasicType::Byte: return &ffi_type_sint8;
    case BasicType::Char: return &ffi_type_uint16;
    case BasicType::Short: return &ffi_type_sint16;
    case BasicType::Int: return &ffi_type_sint32;
    case BasicType::Long: return &ffi_type_sint64;
    case BasicType::Float: return &ffi_type_float;
    case BasicType::Double: return &ffi_type_double;
    case BasicType::Reference: return &ffi_type_pointer;
    case BasicType::Void: return &ffi_type_void;
  }
  DEWAR_UNREACHABLE();
}

// The JNIEnv, and for a static method the class.
size_t leading_word_count(const Method& method) { return method.access.is_static() ? 2 : 1; }

ffi_cif* prepare_interface(const Method& method, std::span<const BasicType> parameters) {
  const size_t leading = leading_word_count(method);
  const bool is_direct = leading + parameters.size() <= kDirectWords && !is_floating(method.return_type) &&
                         std::ranges::none_of(parameters, is_floating);
  if (is_direct) return nullptr;

  const auto types = allocate_for<ffi_type*>(method, leading + parameters.size());
  std::ranges::transform(parameters, std::fill_n(types.begin(), leading, &ffi_type_pointer), ffi_type_of);
  ffi_cif* interface = allocate_for<ffi_cif>(method, 1).data();
  DEWAR_CHECK(ffi_prep_cif(interface, FFI_DEFAULT_ABI, types.size(), ffi_type_of(method.return_type), types.data()) ==
              FFI_OK);
  return interface;
}

std::span<BasicType> parameter_types(const Method& method) {
  const auto types = allocate_for<BasicType>(method, method.argument_slots + 1);
  size_t count = 0;
  if (!method.access.is_static()) types[count++] = BasicType::Reference;
  for (const std::string_view parameter : Parameters(method.descriptor->view()))
    types[count++] = basic_type_of(parameter);
  return types.first(count);
}

[[gnu::noinline]] Binding& create_binding(Method& method) {
  auto* binding = new (allocate_for<Binding>(method, 1).data()) Binding{.builtin = find_builtin(method)};
  if (binding->builtin == nullptr) {
    binding->parameters = parameter_types(method);
    binding->interface = prepare_interface(method, binding->parameters);
  }
  void* earlier = nullptr;
  return method.native_binding.compare_exchange_strong(earlier, binding) ? *binding : *static_cast<Binding*>(earlier);
}

Binding& binding_of(Method& method) {
  void* binding = method.native_binding.load(std::memory_order_acquire);
  return binding != nullptr ? *static_cast<Binding*>(binding) : create_binding(method);
}

// The local references of one call, with any frames that the native code pushes and forgets.
class NativeFrame : Pinned {
 public:
  explicit NativeFrame(JniThread& jni) : jni_(jni), outer_call_depth_(jni.native_call_depth) {
    jni.locals.push_frame();
    jni.native_call_depth = jni.locals.depth();
  }
  ~NativeFrame() { jni_.locals.pop_frames(std::exchange(jni_.native_call_depth, outer_call_depth_) - 1); }

 private:
  JniThread& jni_;
  size_t outer_call_depth_;
};

// References are copied into locals, so that DeleteLocalRef cannot reach the Java frame.
void marshal(Thread& thread, const Method& method, const Binding& binding, const Slot* argument, Word* word) {
  *word++ = bits_of_pointer(env_of(thread));
  if (method.access.is_static()) *word++ = bits_of_pointer(new_local(thread, method.holder->mirror()));
  for (const BasicType type : binding.parameters) {
    *word++ = type == BasicType::Reference ? bits_of_pointer(new_local(thread, argument->ref())) : argument->bits();
    argument += slot_count(type);
  }
}

Word call_directly(Thread& thread, const Method& method, const Binding& binding, void* function,
                   const Slot* arguments) {
  std::array<Word, kDirectWords> words{};
  marshal(thread, method, binding, arguments, words.data());
  const SafeRegion safe(thread);
  return std::apply(reinterpret_cast<DirectFunction>(function), words);
}

// On a little-endian machine, a word's address is also that of the narrower value in it.
[[gnu::noinline]] Word call_through_ffi(Thread& thread, const Method& method, const Binding& binding, void* function,
                                        const Slot* arguments) {
  Word words[kMaxArgumentSlots + 2];
  void* addresses[kMaxArgumentSlots + 2];
  marshal(thread, method, binding, arguments, words);
  for (u32 i = 0; i < binding.interface->nargs; ++i) addresses[i] = &words[i];
  Word result = 0;
  const SafeRegion safe(thread);
  ffi_call(binding.interface, FFI_FN(function), &result, addresses);
  return result;
}

// C leaves the upper bits of a narrow result undefined.
Slot result_of(BasicType type, Word word) {
  switch (type) {
    case BasicType::Boolean: return static_cast<u8>(word) != 0;
    case BasicType::Byte: return static_cast<i8>(word);
    case BasicType::Char: return static_cast<u16>(word);
    case BasicType::Short: return static_cast<i16>(word);
    case BasicType::Int:
    case BasicType::Float: return static_cast<i32>(word);
    case BasicType::Long:
    case BasicType::Double: return Slot::from_bits(word);
    case BasicType::Reference: return to_managed(pointer_from_bits<_jobject>(word));
    case BasicType::Void: return {};
  }
  DEWAR_UNREACHABLE();
}

[[gnu::noinline]] Result<Slot> call_jni(Thread& thread, Method& method, Binding& binding, const Slot* arguments) {
  void* function = binding.function.load(std::memory_order_acquire);
  if (function == nullptr) [[unlikely]] {
    function = TRY(find_native_function(thread, method));
    binding.function.store(function, std::memory_order_release);
  }
  const NativeFrame frame(*thread.jni);
  const Word result = binding.interface == nullptr ? call_directly(thread, method, binding, function, arguments)
                                                   : call_through_ffi(thread, method, binding, function, arguments);
  if (thread.pending_exception) return Thrown{};
  return result_of(method.return_type, result);
}

}  // namespace

Result<Slot> call_native(Thread& thread, Method& method, Slot* arguments) {
  Binding& binding = binding_of(method);
  return binding.builtin != nullptr ? binding.builtin(thread, arguments) : call_jni(thread, method, binding, arguments);
}

void set_native_function(Method& method, void* function) {
  binding_of(method).function.store(function, std::memory_order_release);
}

}  // namespace dewar
