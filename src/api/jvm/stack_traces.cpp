// Stack traces of throwables and threads, and questions about callers.
#include "api/builtins.h"
#include "api/jni/handles.h"
#include "api/jvm/object_arrays.h"
#include "base/flags.h"
#include "diagnostics/null_pointer_message.h"
#include "runtime/backtrace.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"
#include "runtime/stack/java_frames.h"
#include "runtime/strings.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/status.h"
#include "runtime/threads/virtual_threads.h"

namespace dewar {
namespace {

Result<Ref<>> fill_in(Thread& thread, Handle<> throwable, i32 /*unused*/) {
  TRY(fill_in_stack_trace(thread, throwable));
  return throwable.get();
}

Result<void> describe_frames(Thread& thread, Handle<ObjectArray> elements, Handle<> backtrace, i32 depth) {
  if (!elements || !backtrace) return raise(thread, exception::NullPointer);
  if (elements->length != depth) return raise(thread, exception::IndexOutOfBounds);
  // Another thread may be filling the trace in again, so `depth` is not to be trusted.
  const size_t count = std::min<size_t>(depth, frames_of(backtrace.get()).size());
  for (size_t i = 0; i < count; ++i) {
    const Root element(thread, elements->at(i));
    TRY(describe_frame(thread, frames_of(backtrace.get())[i], element));
  }
  return {};
}

// Whether the method only passes a call on, for reflection or a method handle.
bool is_call_machinery(const Method& method) {
  const Class& holder = *method.holder;
  if (method.hints.has(Hints::kLambdaForm)) return true;
  if (method.kind != MethodKind::Bytecode && method.kind != MethodKind::Native) return true;
  if (holder.loader != &boot_loader()) return false;
  if (&holder == lib::ReflectMethod) return method.name->view() == "invoke";
  for (const Class* type = &holder; type != nullptr; type = type->super)
    if (type->name->view() == "jdk/internal/reflect/MethodAccessorImpl") return true;
  return false;
}

// The frames are those of getCallerClass, of the method that asks, and then of its callers.
Result<Ref<>> caller_class(Thread& thread) {
  struct {
    u32 depth = 0;
    bool is_entitled = false;
    Ref<> caller;
  } search;
  walk_java_frames(thread, [&search](const JavaFrame& frame) {
    const Method& method = frame.method();
    const u32 depth = search.depth++;
    if (depth == 0) return true;
    if (depth == 1) return search.is_entitled = method.hints.has(Hints::kCallerSensitive);
    if (!is_call_machinery(method)) search.caller = method.holder->mirror();
    return !search.caller;
  });
  if (!search.is_entitled) return raise(thread, exception::Internal, "CallerSensitive annotation expected at frame 1");
  return search.caller;
}

Ref<> latest_user_defined_loader(Thread& thread) {
  Ref<> found;
  walk_java_frames(thread, [&](const JavaFrame& frame) {
    const Ref<> loader = java_loader_of(*frame.method().holder);
    if (loader && loader->type().name->view() != "jdk/internal/loader/ClassLoaders$PlatformClassLoader") found = loader;
    return !found;
  });
  return found;
}

// Null if the thread is not alive, or is virtual and not running: the library then tries again, or walks its chunk.
Result<Ref<ObjectArray>> stack_trace_of(Thread& thread, Handle<> java_thread) {
  const bool is_virtual = is_virtual_thread(java_thread.get());
  Thread* target = is_virtual ? carrier_of(java_thread.get()) : thread_running(java_thread.get());
  if (target == nullptr) return nullptr;
  std::optional<Backtrace> frames;
  handshake(thread, *target, [&] {
    if (!is_virtual || is_running_on(java_thread.get(), *target))
      frames = capture_backtrace(stack_of(*target, is_virtual ? StackPart::CurrentThread : StackPart::Carrier));
  });
  return frames ? new_stack_trace(thread, *frames) : nullptr;
}

// All at one instant. A thread that is not alive has null.
Result<Ref<ObjectArray>> stack_traces_of(Thread& thread, Handle<ObjectArray> java_threads) {
  if (!java_threads) return raise(thread, exception::NullPointer);
  std::vector<std::optional<Backtrace>> stacks(java_threads->length);
  at_safepoint(thread, [&] {
    for (size_t i = 0; i < stacks.size(); ++i)
      if (Thread* target = java_threads->at(i) ? thread_running(java_threads->at(i)) : nullptr)
        stacks[i] = capture_backtrace(stack_of(*target, StackPart::Carrier));
  });
  Class& trace_class = *TRY(array_class_of(thread, *lib::StackTraceElement));
  return array_of(thread, trace_class, stacks, [&](const std::optional<Backtrace>& frames) {
    return frames ? new_stack_trace(thread, *frames) : nullptr;
  });
}

const Builtins kThrowable("java/lang/Throwable", {builtin<fill_in>("fillInStackTrace")});
const Builtins kReflection("jdk/internal/reflect/Reflection", {builtin<caller_class>("getCallerClass")});

}  // namespace

JVM_EXPORT void JVM_FillInStackTrace(JNIEnv* env, jobject throwable) {
  in_vm(env, [&](Thread& thread) { return fill_in_stack_trace(thread, handle_of(throwable)); });
}

JVM_EXPORT void JVM_InitStackTraceElementArray(JNIEnv* env, jobjectArray elements, jobject backtrace, jint depth) {
  in_vm(env, [&](Thread& thread) {
    return describe_frames(thread, handle_of<ObjectArray>(elements), handle_of(backtrace), depth);
  });
}

JVM_EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv* env, jthrowable exception) {
  return in_vm<jstring>(env, [&](Thread& thread) -> Result<Ref<>> {
    const std::optional origin = origin_of(handle_of(exception).get());
    if (!origin || !flags::ShowCodeDetailsInExceptionMessages) return nullptr;
    const std::string message = describe_null_pointer(*origin->body, origin->bci);
    return message.empty() ? nullptr : new_string(thread, message);
  });
}

JVM_EXPORT jclass JVM_GetCallerClass(JNIEnv* env) { return in_vm<jclass>(env, caller_class); }

JVM_EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv* env) { return in_vm<jobject>(env, latest_user_defined_loader); }

JVM_EXPORT jobject JVM_GetStackTrace(JNIEnv* env, jobject java_thread) {
  return in_vm<jobject>(env, [&](Thread& thread) { return stack_trace_of(thread, handle_of(java_thread)); });
}

JVM_EXPORT jobjectArray JVM_DumpThreads(JNIEnv* env, jclass /*type*/, jobjectArray java_threads) {
  return in_vm<jobjectArray>(
      env, [&](Thread& thread) { return stack_traces_of(thread, handle_of<ObjectArray>(java_threads)); });
}

}  // namespace dewar
