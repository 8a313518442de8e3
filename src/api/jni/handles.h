// The boundary between native code and the VM, shared by the JNI functions and the JVM_ functions.
// A jobject is the address of a slot that the collector updates, or null.
#pragma once

#include <jni.h>

#include "object/library.h"
#include "runtime/root.h"

namespace dewar {

Thread& thread_of(JNIEnv* env);
JNIEnv* env_of(Thread& thread);

template <typename T = Object>
Handle<T> handle_of(jobject object) {
  return Handle<T>(reinterpret_cast<const Ref<>*>(object));
}

inline Class& class_of(jclass mirror) { return class_of_mirror(handle_of(mirror).get()); }

// A local reference in the current native frame; null for null. It never collects.
jobject new_local(Thread& thread, Ref<> object);

// Runs `body` managed, and gives its result to native code: a Ref becomes a local reference, a Class* its mirror, and
// a thrown Result a zero, with the exception left pending.
//
//   JVM_EXPORT jstring JVM_Example(JNIEnv* env, jclass type) {
//     return in_vm<jstring>(env, [&](Thread& thread) { return new_string(thread, class_of(type).name->view()); });
//   }
template <typename Native = void, typename Body>
Native in_vm(JNIEnv* env, Body body);

// For a JVM_ function that is not written: leaves an error pending that names it.
void refuse(JNIEnv* env, const char* function);

#define JVM_EXPORT extern "C" JNIEXPORT

namespace jni_detail {

template <typename Native, typename T>
Native to_native(Thread& thread, T value) {
  if constexpr (kIsRef<T>) {
    return static_cast<Native>(new_local(thread, value));
  } else if constexpr (std::is_same_v<T, Class*>) {
    return value != nullptr ? to_native<Native>(thread, value->mirror()) : nullptr;
  } else {
    return static_cast<Native>(value);
  }
}

template <typename Native, typename T>
Native to_native(Thread& thread, Result<T> result) {
  return result.ok() ? to_native<Native>(thread, result.value()) : Native{};
}

void open_native_frame(Thread& thread);

struct ManagedRegion : Pinned {
  explicit ManagedRegion(Thread& entering) : thread(entering) {
    thread.enter_managed();
    if (thread.execution.locals_owner != thread.execution.exit_sp) open_native_frame(thread);
  }
  ~ManagedRegion() { thread.enter_safe(); }

  Thread& thread;
};

}  // namespace jni_detail

template <typename Native, typename Body>
Native in_vm(JNIEnv* env, Body body) {
  const jni_detail::ManagedRegion region(thread_of(env));
  if constexpr (std::is_void_v<Native>) {
    static_cast<void>(body(region.thread));
  } else {
    return jni_detail::to_native<Native>(region.thread, body(region.thread));
  }
}

}  // namespace dewar
