// What the JNI layer keeps for each thread, and the table of JNI functions.
#pragma once

#include "api/jni/handles.h"
#include "api/jni/local_references.h"

namespace dewar {

struct JniThread : JNIEnv {
  // A native call gets a frame of local references when it first uses JNI, so one that never does pays nothing.
  void open_native_frame();
  // Pops the frame, if the current call has one, with any that the native code pushed and forgot.
  void close_native_frame();

  struct OuterCall {
    u8* locals_owner;
    size_t depth;
  };

  Thread& thread;
  LocalReferences locals;
  std::vector<OuterCall> outer_calls;
  size_t native_call_depth = 0;  // The frames of `locals` up to this depth are not the native code's to pop.
};

// Builds the function table, and gives every thread that attaches from now on a JNIEnv.
void create_jni();

JavaVM* java_vm();
bool is_supported_jni_version(jint version);

// Each family of functions is in a file of its own.
void add_array_functions(JNINativeInterface_& table);
void add_call_functions(JNINativeInterface_& table);
void add_class_functions(JNINativeInterface_& table);
void add_exception_functions(JNINativeInterface_& table);
void add_field_functions(JNINativeInterface_& table);
void add_object_functions(JNINativeInterface_& table);
void add_reference_functions(JNINativeInterface_& table);
void add_string_functions(JNINativeInterface_& table);

// A java.nio.ByteBuffer over native memory that it does not own.
Result<Ref<>> new_direct_buffer(Thread& thread, void* address, i64 capacity);

// Prints the pending exception with its stack trace, and clears it.
void describe_exception(Thread& thread);

// X(name, C type), where the name is that of the JNI functions and of the BasicType.
#define JNI_PRIMITIVE_TYPES(X) \
  X(Boolean, jboolean)         \
  X(Byte, jbyte)               \
  X(Char, jchar)               \
  X(Short, jshort)             \
  X(Int, jint)                 \
  X(Long, jlong)               \
  X(Float, jfloat)             \
  X(Double, jdouble)

// The VM's type for a value that native code has as a `Native`.
template <typename Native>
using Managed = std::conditional_t<std::is_pointer_v<Native>, Ref<>,
                                   std::conditional_t<std::is_same_v<Native, jboolean>, bool, Native>>;

template <typename Native>
Managed<Native> to_managed(Native value) {
  if constexpr (std::is_pointer_v<Native>) {
    return handle_of(value).get();
  } else {
    return static_cast<Managed<Native>>(value);
  }
}

inline void report_copy(jboolean* is_copy, bool value) {
  if (is_copy != nullptr) *is_copy = static_cast<jboolean>(value);
}

}  // namespace dewar
