// java.lang.Thread, but for its stack traces.
#include "api/builtins.h"
#include "api/jni/handles.h"
#include "os/thread.h"
#include "runtime/exceptions.h"
#include "runtime/object_list.h"
#include "runtime/strings.h"
#include "runtime/threads/lifecycle.h"
#include "runtime/threads/monitors.h"
#include "runtime/threads/parking.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/scoped_values.h"
#include "runtime/threads/virtual_threads.h"

namespace dewar {
namespace {

// The library takes ids from here with Unsafe. The main thread has 3, Thread.PRIMORDIAL_TID.
i64 next_thread_id = 4;

Ref<> current_thread(Thread& thread) { return thread.java_thread; }

Ref<> current_carrier_thread(Thread& thread) { return thread.carrier_thread; }

void set_current_thread(Thread& thread, Handle<> /*carrier*/, Handle<> java_thread) {
  switch_java_thread(thread, java_thread.get());
}

Result<bool> thread_holds_lock(Thread& thread, Handle<> object) {
  if (!object) return raise(thread, exception::NullPointer);
  return holds_lock(thread, object.get());
}

Ref<> scoped_value_cache(Thread& thread) { return thread.scoped_value_cache; }

void set_scoped_value_cache(Thread& thread, Handle<> cache) { thread.scoped_value_cache = cache.get(); }

// Being an argument of a native method is what keeps the object in the frame.
void ensure_materialized(Thread& /*thread*/, Handle<> /*object*/) {}

Result<Ref<ObjectArray>> all_threads(Thread& thread) {
  ObjectList threads;
  at_safepoint(thread, [&] {
    for_each_thread([&](Thread& other) {
      if (is_visible_platform_thread(other)) threads.add(other.carrier_thread);
    });
  });
  return threads.to_array(thread, *lib::Thread);
}

const Builtins kThread("java/lang/Thread", {
                                               builtin<current_thread>("currentThread"),
                                               builtin<current_carrier_thread>("currentCarrierThread"),
                                               builtin<set_current_thread>("setCurrentThread"),
                                               builtin<thread_holds_lock>("holdsLock"),
                                               builtin<scoped_value_cache>("scopedValueCache"),
                                               builtin<set_scoped_value_cache>("setScopedValueCache"),
                                               builtin<ensure_materialized>("ensureMaterializedForStackWalk"),
                                           });

}  // namespace

JVM_EXPORT void JVM_StartThread(JNIEnv* env, jobject java_thread) {
  in_vm(env, [&](Thread& thread) { return start_java_thread(thread, handle_of(java_thread)); });
}

// As by default in HotSpot on Linux, the scheduler is not told.
JVM_EXPORT void JVM_SetThreadPriority(JNIEnv* env, jobject java_thread, jint priority) {
  in_vm(env, [&](Thread& /*thread*/) {
    lib::FieldHolder_priority.set(lib::Thread_holder.get(handle_of(java_thread).get()), priority);
  });
}

JVM_EXPORT void JVM_SetNativeThreadName(JNIEnv* env, jobject java_thread, jstring name) {
  in_vm(env, [&](Thread& thread) {
    if (handle_of(java_thread).get() == thread.carrier_thread)
      os::name_current_thread(to_utf8(handle_of(name).get()).c_str());
  });
}

JVM_EXPORT void JVM_Yield(JNIEnv* /*env*/, jclass /*type*/) { os::yield_processor(); }

JVM_EXPORT void JVM_SleepNanos(JNIEnv* env, jclass /*type*/, jlong nanos) {
  in_vm(env, [&](Thread& thread) { return sleep(thread, nanos); });
}

JVM_EXPORT void JVM_Interrupt(JNIEnv* env, jobject java_thread) {
  in_vm(env, [&](Thread& /*thread*/) { wake_interrupted(handle_of(java_thread).get()); });
}

JVM_EXPORT jobject JVM_CurrentThread(JNIEnv* env, jclass /*type*/) { return in_vm<jobject>(env, current_thread); }

JVM_EXPORT jobject JVM_CurrentCarrierThread(JNIEnv* env, jclass /*type*/) {
  return in_vm<jobject>(env, current_carrier_thread);
}

JVM_EXPORT void JVM_SetCurrentThread(JNIEnv* env, jobject /*carrier*/, jobject java_thread) {
  in_vm(env, [&](Thread& thread) { switch_java_thread(thread, handle_of(java_thread).get()); });
}

JVM_EXPORT jboolean JVM_HoldsLock(JNIEnv* env, jclass /*type*/, jobject object) {
  return in_vm<jboolean>(env, [&](Thread& thread) { return thread_holds_lock(thread, handle_of(object)); });
}

JVM_EXPORT jobjectArray JVM_GetAllThreads(JNIEnv* env, jclass /*type*/) {
  return in_vm<jobjectArray>(env, all_threads);
}

JVM_EXPORT jlong JVM_GetNextThreadIdOffset(JNIEnv* /*env*/, jclass /*type*/) {
  return static_cast<jlong>(bits_of_pointer(&next_thread_id));
}

JVM_EXPORT jobject JVM_ScopedValueCache(JNIEnv* env, jclass /*type*/) {
  return in_vm<jobject>(env, scoped_value_cache);
}

JVM_EXPORT void JVM_SetScopedValueCache(JNIEnv* env, jclass /*type*/, jobject cache) {
  in_vm(env, [&](Thread& thread) { set_scoped_value_cache(thread, handle_of(cache)); });
}

JVM_EXPORT jobject JVM_FindScopedValueBindings(JNIEnv* env, jclass /*type*/) {
  return in_vm<jobject>(env, find_scoped_value_bindings);
}

JVM_EXPORT void JVM_EnsureMaterializedForStackWalk_func(JNIEnv* /*env*/, jobject /*type*/, jobject /*object*/) {}

}  // namespace dewar
