// Locks for the JDK's native libraries, which may use them on threads that are not attached.
#include <mutex>

#include "api/jni/handles.h"

namespace dewar {

JVM_EXPORT void* JVM_RawMonitorCreate() { return new std::mutex(); }

JVM_EXPORT void JVM_RawMonitorDestroy(void* monitor) { delete static_cast<std::mutex*>(monitor); }

JVM_EXPORT jint JVM_RawMonitorEnter(void* monitor) {
  static_cast<std::mutex*>(monitor)->lock();
  return JNI_OK;
}

JVM_EXPORT void JVM_RawMonitorExit(void* monitor) { static_cast<std::mutex*>(monitor)->unlock(); }

}  // namespace dewar
