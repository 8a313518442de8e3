// Binding native methods: to builtins, and to C functions with JNI's calling convention.
//
// The interpreter calls a builtin directly until it is warm. Everything else goes through a generated stub, which
// becomes the method's entry.
#include "api/builtins.h"
#include "api/jni/environment.h"
#include "api/jni/native_methods.h"
#include "runtime/call.h"
#include "runtime/classes/loading.h"
#include "runtime/code/native_stub.h"
#include "runtime/code/stubs.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

using Source = NativeCall::Source;

// What Method::native_binding points to.
struct Binding {
  const Builtin* builtin;
  std::atomic<void*> function;
  std::atomic<const u8*> stub;
};

[[gnu::noinline]] Binding& create_binding(Method& method) {
  auto* binding = new (allocate_metadata(*method.holder, sizeof(Binding))) Binding{.builtin = find_builtin(method)};
  void* earlier = nullptr;
  return method.native_binding.compare_exchange_strong(earlier, binding) ? *binding : *static_cast<Binding*>(earlier);
}

Binding& binding_of(Method& method) {
  void* binding = method.native_binding.load(std::memory_order_acquire);
  return binding != nullptr ? *static_cast<Binding*>(binding) : create_binding(method);
}

NativeCall java_side_of(Method& method) {
  NativeCall call{.body = &method.body(), .result = method.return_type};
  if (!method.access.is_static()) call.parameters.push_back(BasicType::Reference);
  for (const std::string_view parameter : Parameters(method.descriptor->view()))
    call.parameters.push_back(basic_type_of(parameter));
  return call;
}

Slot finish_jni_call(Thread& thread, Slot result, bool is_object) {
  if (is_object) result = thread.pending_exception ? nullptr : to_managed(pointer_from_bits<_jobject>(result.bits()));
  thread.jni->close_native_frame();
  return result;
}

NativeCall jni_call(Method& method, void* function) {
  NativeCall call = java_side_of(method);
  call.function = function;
  call.finish = finish_jni_call;
  // The interpreter has a frame for a synchronized method, to hold its lock.
  call.is_java_frame = !method.access.is_synchronized();
  call.add_argument(Source::Environment);
  if (method.access.is_static()) call.add_argument(Source::Mirror);
  for (u32 slot = 0; const BasicType type : call.parameters) {
    call.add_argument(type == BasicType::Reference ? Source::Handle : Source::Value, slot,
                      type == BasicType::Float || type == BasicType::Double);
    slot += slot_count(type);
  }
  return call;
}

[[gnu::noinline]] Result<const u8*> jni_stub(Thread& thread, Method& method, Binding& binding) {
  if (const u8* stub = binding.stub.load(std::memory_order_acquire)) return stub;
  void* function = binding.function.load(std::memory_order_acquire);
  if (function == nullptr) function = TRY(find_native_function(thread, method));
  const InstalledCode* code = generate_native_stub(jni_call(method, function));
  if (code == nullptr) return raise(thread, exception::OutOfMemory, "no room for the stub of a native method");
  binding.stub = code->entry();
  if (!method.access.is_synchronized()) method.entry = code->entry();
  return code->entry();
}

}  // namespace

Result<bool> bind_native(Thread& thread, Method& method) {
  Binding& binding = binding_of(method);
  if (binding.builtin != nullptr || method.access.is_synchronized()) return false;
  TRY(jni_stub(thread, method, binding));
  return true;
}

bool compile_builtin(Method& method) {
  const Builtin* builtin = binding_of(method).builtin;
  if (builtin == nullptr || !builtin->may_have_stub || method.access.is_synchronized()) return false;
  NativeCall call = java_side_of(method);
  call.function = reinterpret_cast<const void*>(builtin->function);
  call.leaves_vm = false;
  call.returns_slot = true;
  call.add_argument(Source::Thread);
  call.add_argument(Source::Arguments);
  const InstalledCode* code = generate_native_stub(call);
  if (code != nullptr) method.entry = code->entry();
  return code != nullptr;
}

Result<Slot> call_native(Thread& thread, Method& method, Slot* arguments) {
  Binding& binding = binding_of(method);
  if (binding.builtin != nullptr) return binding.builtin->function(thread, arguments);
  const u8* stub = TRY(jni_stub(thread, method, binding));
  std::copy_n(arguments, method.argument_slots, thread.execution.arguments);
  const Slot result = stubs.call_java(thread, method, stub);
  if (thread.pending_exception) return Thrown{};
  return result;
}

void set_native_function(Method& method, void* function) {
  Binding& binding = binding_of(method);
  if (binding.builtin != nullptr) return;
  binding.function = function;
  binding.stub = nullptr;
  method.entry = interpreter_entry_point;
}

}  // namespace dewar
