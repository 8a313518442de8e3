// The invocation API. A process gets one VM, once.
#include <atomic>

#include "api/jni/environment.h"
#include "api/startup/life_cycle.h"
#include "api/startup/options.h"
#include "base/flags.h"
#include "runtime/exceptions.h"
#include "runtime/stack/java_frames.h"
#include "runtime/threads/lifecycle.h"

namespace dewar {
namespace {

enum class VmState : u8 { Absent, Starting, Running, Destroyed };
std::atomic<VmState> vm_state = VmState::Absent;

// What JNI_GetDefaultJavaVMInitArgs takes for JNI 1.1, as far as the one field that the launcher reads.
struct LegacyInitArgs {
  jint version;
  char** properties;
  jint check_source;
  jint native_stack_size;
  jint java_stack_size;
};

bool is_invocation_version(jint version) { return version != JNI_VERSION_1_1 && is_supported_jni_version(version); }

JNIEnv* current_env() {
  Thread* thread = vm_state == VmState::Destroyed ? nullptr : Thread::current();
  return thread != nullptr ? env_of(*thread) : nullptr;
}

jint get_env(JavaVM*, void** env, jint version) {
  *env = current_env();
  if (*env == nullptr) return JNI_EDETACHED;
  if (is_supported_jni_version(version)) return JNI_OK;
  *env = nullptr;
  return JNI_EVERSION;
}

template <bool kIsDaemon>
jint attach(JavaVM*, void** env, void* untyped_arguments) {
  *env = current_env();
  if (*env != nullptr) return JNI_OK;
  if (vm_state != VmState::Running) return JNI_ERR;
  const auto* given = static_cast<JavaVMAttachArgs*>(untyped_arguments);
  const JavaVMAttachArgs arguments =
      given != nullptr && is_invocation_version(given->version) ? *given : JavaVMAttachArgs{};

  Thread& thread = attach_current_thread();
  if (!bind_attached_thread(thread, arguments.name, handle_of(arguments.group), kIsDaemon).ok()) {
    take_exception(thread);
    detach_current_thread(thread);
    return JNI_ERR;
  }
  *env = env_of(thread);
  thread.enter_safe();
  return JNI_OK;
}

bool has_java_frames(JNIEnv* env) {
  return in_vm<bool>(env, [](Thread& thread) {
    bool found = false;
    walk_java_frames(thread, [&](const JavaFrame&) { return !(found = true); });
    return found;
  });
}

jint detach(JavaVM*) {
  JNIEnv* env = current_env();
  if (env == nullptr) return JNI_OK;
  if (has_java_frames(env)) return JNI_ERR;
  Thread& thread = thread_of(env);
  thread.enter_managed();
  detach_current_thread(thread);
  return JNI_OK;
}

jint destroy(JavaVM* vm) {
  char name[] = "DestroyJavaVM";
  JavaVMAttachArgs arguments{JNI_VERSION_1_2, name, nullptr};
  void* untyped_env = nullptr;
  if (const jint status = attach<false>(vm, &untyped_env, &arguments); status != JNI_OK) return status;
  auto* env = static_cast<JNIEnv*>(untyped_env);
  if (has_java_frames(env)) return JNI_ERR;
  in_vm(env, finish_vm);
  vm_state = VmState::Destroyed;
  return JNI_OK;
}

constexpr JNIInvokeInterface_ kFunctions = {
    .DestroyJavaVM = destroy,
    .AttachCurrentThread = attach<false>,
    .DetachCurrentThread = detach,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach<true>,
};
JavaVM the_vm{&kFunctions};

}  // namespace

JavaVM* java_vm() { return &the_vm; }

JVM_EXPORT jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  const jint version = *static_cast<jint*>(arguments);
  if (version == JNI_VERSION_1_1) {
    // The launcher asks this way how large to make the main thread's stack.
    auto* legacy = static_cast<LegacyInitArgs*>(arguments);
    legacy->version = JNI_VERSION_1_2;
    legacy->java_stack_size = static_cast<jint>(flags::ThreadStackSize * kKiB + kNativeStackReserve);
  }
  return is_invocation_version(version) ? JNI_OK : JNI_ERR;
}

JVM_EXPORT jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* untyped_arguments) {
  const auto& arguments = *static_cast<JavaVMInitArgs*>(untyped_arguments);
  if (!is_invocation_version(arguments.version)) return JNI_EVERSION;
  if (VmState found = VmState::Absent; !vm_state.compare_exchange_strong(found, VmState::Starting))
    return found == VmState::Destroyed ? JNI_ERR : JNI_EEXIST;

  if (const std::string error = parse_options(arguments); !error.empty()) {
    std::fprintf(stderr, "%s\n", error.c_str());
    options() = {};
    vm_state = VmState::Absent;
    return JNI_EINVAL;
  }
  Thread& thread = start_vm();
  *vm = java_vm();
  *env = env_of(thread);
  thread.enter_safe();
  vm_state = VmState::Running;
  return JNI_OK;
}

JVM_EXPORT jint JNI_GetCreatedJavaVMs(JavaVM** buffer, jsize capacity, jsize* count) {
  const bool exists = vm_state == VmState::Running;
  if (exists && capacity > 0) buffer[0] = java_vm();
  if (count != nullptr) *count = exists ? 1 : 0;
  return JNI_OK;
}

}  // namespace dewar
