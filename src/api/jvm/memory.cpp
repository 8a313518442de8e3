// What Runtime says of the heap and the machine.
#include "api/jni/handles.h"
#include "base/flags.h"
#include "gc/heap.h"
#include "gc/statistics.h"
#include "os/clock.h"
#include "os/resources.h"
#include "runtime/collection.h"

namespace dewar {

JVM_EXPORT void JVM_GC() {
  if (flags::DisableExplicitGC) return;
  in_vm(env_of(*Thread::current()), [](Thread& thread) { collect_fully(thread, "System.gc()"); });
}

// Milliseconds since every object was last looked at, by which RMI decides whether to ask for a collection.
JVM_EXPORT jlong JVM_MaxObjectInspectionAge() {
  return (gc::heap_age_nanos() - gc::collector_statistics(gc::Collector::Full).last.pause.end) / os::kNanosPerMilli;
}

JVM_EXPORT jlong JVM_TotalMemory() { return static_cast<jlong>(heap_usage().committed); }

JVM_EXPORT jlong JVM_MaxMemory() { return static_cast<jlong>(heap_usage().maximum); }

JVM_EXPORT jlong JVM_FreeMemory() {
  const MemoryUsage usage = heap_usage();
  return static_cast<jlong>(usage.committed - usage.used);
}

JVM_EXPORT jint JVM_ActiveProcessorCount() { return static_cast<jint>(os::processor_count()); }

JVM_EXPORT jboolean JVM_IsUseContainerSupport() { return flags::UseContainerSupport; }

JVM_EXPORT jboolean JVM_IsContainerized() { return os::is_containerized(); }

}  // namespace dewar
