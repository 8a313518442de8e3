// Throwing and catching from native code.
#include "runtime/exceptions.h"

#include <cstdio>
#include <cstdlib>

#include "api/jni/environment.h"
#include "diagnostics/thread_dump.h"
#include "runtime/call.h"
#include "runtime/classes/by_name.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

jint throw_object(JNIEnv* env, jthrowable throwable) {
  in_vm(env, [&](Thread& thread) { return rethrow(thread, to_managed(throwable)); });
  return JNI_OK;
}

jint throw_new(JNIEnv* env, jclass mirror, const char* message) {
  return in_vm<jint>(env, [&](Thread& thread) {
    Class& type = class_of(mirror);
    static_cast<void>(raise_instance_of(thread, type, message));
    return &thread.pending_exception->type() == &type ? JNI_OK : JNI_ERR;
  });
}

jthrowable exception_occurred(JNIEnv* env) {
  return in_vm<jthrowable>(env, [](Thread& thread) { return thread.pending_exception; });
}

// The collector may be updating the reference, but never to or from null, so this needs no transition.
jboolean exception_check(JNIEnv* env) {
  return static_cast<bool>(std::atomic_ref(thread_of(env).pending_exception).load(std::memory_order_relaxed));
}

void exception_clear(JNIEnv* env) { in_vm(env, take_exception); }

void exception_describe(JNIEnv* env) { in_vm(env, describe_exception); }

void fatal_error(JNIEnv* env, const char* message) {
  std::printf("FATAL ERROR in native method: %s\n", message);
  in_vm(env, [](Thread& thread) { std::fputs(format_stack(thread).c_str(), stdout); });
  std::fflush(stdout);
  std::abort();
}

}  // namespace

void refuse(JNIEnv* env, const char* function) {
  in_vm(env, [&](Thread& thread) { return raise_unimplemented(thread, function); });
}

void describe_exception(Thread& thread) {
  const Root throwable(thread, take_exception(thread));
  if (!throwable) return;
  if (const Ref<> name = thread.java_thread ? lib::Thread_name.get(thread.java_thread) : nullptr)
    std::fprintf(stderr, "Exception in thread \"%s\" ", to_utf8(name).c_str());
  if (!call_virtual(thread, library_method(*lib::Throwable, "printStackTrace", "()V"), {throwable.get()}).ok()) {
    take_exception(thread);
    std::fputs(format_throwable(throwable.get()).c_str(), stderr);
  }
}

void add_exception_functions(JNINativeInterface_& table) {
  table.Throw = throw_object;
  table.ThrowNew = throw_new;
  table.ExceptionOccurred = exception_occurred;
  table.ExceptionCheck = exception_check;
  table.ExceptionClear = exception_clear;
  table.ExceptionDescribe = exception_describe;
  table.FatalError = fatal_error;
}

}  // namespace dewar
