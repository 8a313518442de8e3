#include "api/jni/environment.h"

#include <algorithm>

#include "gc/root_set.h"
#include "runtime/threads/lifecycle.h"
#include "runtime/threads/safepoint.h"

namespace dewar {
namespace {

constexpr jint kVersions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                              JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  JNI_VERSION_19,
                              JNI_VERSION_20,  JNI_VERSION_21,  JNI_VERSION_24};

JNINativeInterface_ functions;

class LocalRoots final : public RootSource {
  void visit_roots(RootVisitor& visitor, bool /*young_only*/) override {
    for_each_thread([&](Thread& thread) {
      if (thread.jni != nullptr) thread.jni->locals.visit(visitor);
    });
  }
} local_roots;

jint get_version(JNIEnv*) { return std::ranges::max(kVersions); }

jint get_java_vm(JNIEnv*, JavaVM** vm) {
  *vm = java_vm();
  return JNI_OK;
}

}  // namespace

void create_jni() {
  functions.GetVersion = get_version;
  functions.GetJavaVM = get_java_vm;
  add_array_functions(functions);
  add_call_functions(functions);
  add_class_functions(functions);
  add_exception_functions(functions);
  add_field_functions(functions);
  add_object_functions(functions);
  add_reference_functions(functions);
  add_string_functions(functions);

  register_root_source(local_roots);
  set_thread_hooks({.attached = [](Thread& thread) { thread.jni = new JniThread{{&functions}, thread}; },
                    .detaching = [](Thread& thread) { delete std::exchange(thread.jni, nullptr); }});
}

void JniThread::open_native_frame() {
  outer_calls.push_back({std::exchange(thread.execution.locals_owner, thread.execution.exit_sp), native_call_depth});
  locals.push_frame();
  native_call_depth = locals.depth();
}

void JniThread::close_native_frame() {
  if (thread.execution.locals_owner != thread.execution.exit_sp) return;
  locals.pop_frames(std::exchange(native_call_depth, outer_calls.back().depth) - 1);
  thread.execution.locals_owner = outer_calls.back().locals_owner;
  outer_calls.pop_back();
}

void jni_detail::open_native_frame(Thread& thread) { thread.jni->open_native_frame(); }

bool is_supported_jni_version(jint version) { return std::ranges::count(kVersions, version) != 0; }

Thread& thread_of(JNIEnv* env) { return static_cast<JniThread*>(env)->thread; }

JNIEnv* env_of(Thread& thread) { return thread.jni; }

jobject new_local(Thread& thread, Ref<> object) {
  return object ? reinterpret_cast<jobject>(thread.jni->locals.add(object)) : nullptr;
}

}  // namespace dewar
