// The process as the class library sees it: its properties and arguments, its signals, and its end.
#include "os/process.h"

#include "api/jni/handles.h"
#include "api/jni/native_methods.h"
#include "api/jvm/object_arrays.h"
#include "api/startup/life_cycle.h"
#include "api/startup/options.h"
#include "base/flags.h"
#include "os/signals.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

// `text` is in the locale's encoding, which libjava knows.
Result<Ref<>> new_platform_string(Thread& thread, const std::string& text) {
  if (std::ranges::all_of(text, [](u8 byte) { return byte < 0x80; })) return new_string(thread, text);
  jstring string = nullptr;
  {
    const SafeRegion safe(thread);
    auto* convert = os::find_function<jstring(JNIEnv*, const char*)>(java_library, "JNU_NewStringPlatform");
    string = convert(env_of(thread), text.c_str());
  }
  if (thread.pending_exception) return Thrown{};
  return handle_of(string).get();
}

jobjectArray new_platform_strings(JNIEnv* env, const std::vector<std::string>& texts) {
  return in_vm<jobjectArray>(env, [&](Thread& thread) {
    return array_of(thread, *lib::String, texts,
                    [&](const std::string& text) { return new_platform_string(thread, text); });
  });
}

}  // namespace

// Each name is followed by its value.
JVM_EXPORT jobjectArray JVM_GetProperties(JNIEnv* env) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : options().properties) texts.insert(texts.end(), {name, value});
  return new_platform_strings(env, texts);
}

JVM_EXPORT jobjectArray JVM_GetVmArguments(JNIEnv* env) { return new_platform_strings(env, options().arguments); }

JVM_EXPORT jboolean JVM_IsPreviewEnabled() { return flags::EnablePreview; }

JVM_EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv* env) {
  return in_vm<jstring>(env, [](Thread& thread) { return new_platform_string(thread, os::temporary_directory()); });
}

JVM_EXPORT jobject JVM_InitAgentProperties(JNIEnv* env, jobject /*properties*/) {
  refuse(env, __func__);
  return nullptr;
}

// Nothing turns the warning off.
JVM_EXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad() { return JNI_TRUE; }

JVM_EXPORT jint JVM_FindSignal(const char* name) { return os::signal_number(name); }

JVM_EXPORT void* JVM_RegisterSignal(jint signal, void* handler) {
  if (os::is_fault_signal(signal) || signal == os::thread_dump_signal()) return pointer_from_bits(os::kFailedAction);
  if (os::is_shutdown_signal(signal)) {
    if (flags::ReduceSignalUsage) return pointer_from_bits(os::kFailedAction);
    // Whoever started the process, such as nohup, wants it to outlive this signal.
    if (os::signal_action(signal) == os::kIgnoreAction) return pointer_from_bits(os::kIgnoreAction);
  }
  return pointer_from_bits(os::set_signal_action(signal, bits_of_pointer(handler)));
}

JVM_EXPORT jboolean JVM_RaiseSignal(jint signal) {
  const bool is_left_alone = os::is_shutdown_signal(signal) || signal == os::thread_dump_signal();
  if (is_left_alone && (flags::ReduceSignalUsage || os::signal_action(signal) == os::kIgnoreAction)) return JNI_FALSE;
  os::raise_signal(signal);
  return JNI_TRUE;
}

// A notice that the shutdown hooks are about to run. Nothing in the VM needs it.
JVM_EXPORT void JVM_BeforeHalt() {}

JVM_EXPORT void JVM_Halt(jint status) {
  in_vm(env_of(*Thread::current()), [&](Thread& thread) { halt_vm(thread, status); });
}

}  // namespace dewar
