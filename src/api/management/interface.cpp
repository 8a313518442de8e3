#include "api/management/interface.h"

#include <array>

#include "base/flags.h"
#include "gc/statistics.h"
#include "jit/compiler_log.h"
#include "os/identity.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/metadata_owner.h"
#include "runtime/exceptions.h"
#include "runtime/threads/lifecycle.h"
#include "runtime/threads/status.h"

namespace dewar::management {
namespace {

constexpr jint kVersion = 0x20040000;

enum class Number : jint {
  ClassesLoaded = 1,
  ClassesUnloaded = 2,
  ThreadsStarted = 3,
  ThreadsLive = 4,
  ThreadsPeak = 5,
  ThreadsDaemon = 6,
  StartMillis = 7,
  CompilationMillis = 8,
  CollectionMillis = 9,
  CollectionCount = 10,
  UptimeMillis = 11,
  FlagCount = 104,
  ProcessId = 201,
  CollectionAttributeCount = 401,
};

enum class Switch : jint { VerboseGc = 21, VerboseClass, ContentionMonitoring, CpuTime, AllocatedMemory };

enum class Statistic : jint { PeakThreadCount = 801, ContentionTime = 803, PeakPoolUsage = 805 };

// Measuring these costs nothing, so the switches only tell the library whether to ask.
bool is_cpu_time_enabled = true;
bool is_allocated_memory_enabled = true;

jint version(JNIEnv* /*env*/) { return kVersion; }

jint optional_support(JNIEnv* /*env*/, u32* features) {
  constexpr u32 kThresholds = 1 << 0, kCompilationTime = 1 << 1, kContention = 1 << 2, kOwnCpuTime = 1 << 3,
                kOthersCpuTime = 1 << 4, kMonitorUsage = 1 << 5, kSynchronizerUsage = 1 << 6, kAllocatedMemory = 1 << 7;
  *features = kThresholds | kCompilationTime | kContention | kOwnCpuTime | kOthersCpuTime | kMonitorUsage |
              kSynchronizerUsage | kAllocatedMemory;
  return 0;
}

Result<jlong> number_of(Thread& thread, jobject subject, Number number) {
  switch (number) {
    case Number::ClassesLoaded: return loaded_class_count();
    case Number::ClassesUnloaded: return unloaded_class_count();
    case Number::ThreadsStarted: return thread_counts().started;
    case Number::ThreadsLive: return thread_counts().live;
    case Number::ThreadsPeak: return thread_counts().peak;
    case Number::ThreadsDaemon: return thread_counts().daemon;
    case Number::StartMillis: return gc::heap_birth_millis();
    case Number::UptimeMillis: return gc::heap_age_nanos() / os::kNanosPerMilli;
    case Number::CompilationMillis: return jit::total_compilation_nanos() / os::kNanosPerMilli;
    case Number::CollectionMillis: return collection_millis(subject);
    case Number::CollectionCount: return collection_count(subject);
    case Number::FlagCount: return flag_count();
    case Number::ProcessId: return os::current_process_id();
    case Number::CollectionAttributeCount: return kCollectionAttributeCount;
  }
  return raise(thread, exception::UnsupportedOperation, "jmm_GetLongAttribute is not implemented for attribute %d",
               std::to_underlying(number));
}

jlong get_number(JNIEnv* env, jobject subject, Number number) {
  return in_vm<jlong>(env, [&](Thread& thread) { return number_of(thread, subject, number); });
}

jboolean get_switch(JNIEnv* /*env*/, Switch which) {
  switch (which) {
    case Switch::VerboseGc: return flags::PrintGC;
    case Switch::VerboseClass: return flags::PrintClassLoading;
    case Switch::ContentionMonitoring: return are_delays_timed.load();
    case Switch::CpuTime: return is_cpu_time_enabled;
    case Switch::AllocatedMemory: return is_allocated_memory_enabled;
  }
  return JNI_FALSE;
}

jboolean set_switch(JNIEnv* env, Switch which, jboolean value) {
  const jboolean previous = get_switch(env, which);
  switch (which) {
    case Switch::VerboseGc: flags::PrintGC = value; break;
    case Switch::VerboseClass: flags::PrintClassLoading = value; break;
    case Switch::ContentionMonitoring: are_delays_timed = value; break;
    case Switch::CpuTime: is_cpu_time_enabled = value; break;
    case Switch::AllocatedMemory: is_allocated_memory_enabled = value; break;
  }
  return previous;
}

jboolean reset_statistic(JNIEnv* env, jvalue subject, Statistic statistic) {
  in_vm(env, [&](Thread& thread) {
    switch (statistic) {
      case Statistic::PeakThreadCount: return reset_peak_thread_count();
      case Statistic::ContentionTime: return reset_delay_times(thread);
      case Statistic::PeakPoolUsage: return reset_pool_peak(subject.l);
    }
  });
  return JNI_TRUE;
}

jobjectArray find_monitor_deadlocks(JNIEnv* env) { return find_deadlocks(env, JNI_TRUE); }

template <size_t N>
struct FunctionName {
  constexpr FunctionName(const char (&name)[N]) { std::copy_n(name, N, text); }
  char text[N]{};
};

// It stands for a function of any signature: all of them take the environment first, and return a word or nothing.
template <FunctionName Name>
void* unimplemented(JNIEnv* env) {
  in_vm(env, [](Thread& thread) {
    return raise(thread, exception::UnsupportedOperation, "jmm_%s is not implemented", Name.text);
  });
  return nullptr;
}

template <typename... Functions>
auto table_of(Functions*... functions) {
  return std::array{reinterpret_cast<void*>(functions)...};
}

void* const kReserved = nullptr;

}  // namespace

JVM_EXPORT const void* JVM_GetManagement(jint wanted_version) {
  // clang-format off
  static const auto table = table_of(
      kReserved,
      kReserved,
      version,
      optional_support,
      fill_thread_infos,
      memory_pools,
      memory_managers,
      pool_usage,
      pool_peak_usage,
      total_allocated_bytes,
      thread_allocated_bytes,
      threads_allocated_bytes,
      memory_usage,
      get_number,
      get_switch,
      set_switch,
      unimplemented<"GetLongAttributes">,
      find_monitor_deadlocks,
      unimplemented<"GetThreadCpuTime">,
      flag_names,
      report_flags,
      unimplemented<"GetInternalThreadTimes">,
      reset_statistic,
      set_pool_sensor,
      set_pool_threshold,
      pool_usage_after_collection,
      describe_collection_attributes,
      report_last_collection,
      thread_cpu_nanos,
      threads_cpu_nanos,
      unimplemented<"DumpHeap0">,
      find_deadlocks,
      unimplemented<"SetVMGlobal">,
      kReserved,
      dump_threads,
      enable_collection_notifications,
      unimplemented<"GetDiagnosticCommands">,
      unimplemented<"GetDiagnosticCommandInfo">,
      unimplemented<"GetDiagnosticCommandArgumentsInfo">,
      unimplemented<"ExecuteDiagnosticCommand">,
      unimplemented<"SetDiagnosticFrameworkNotificationEnabled">);
  // clang-format on
  return wanted_version == kVersion ? static_cast<const void*>(table.data()) : nullptr;
}

}  // namespace dewar::management
