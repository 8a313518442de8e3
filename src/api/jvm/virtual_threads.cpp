// java.lang.VirtualThread.
#include "runtime/threads/virtual_threads.h"

#include "api/jni/handles.h"

namespace dewar {

JVM_EXPORT jobject JVM_TakeVirtualThreadListToUnblock(JNIEnv* env, jclass /*type*/) {
  return in_vm<jobject>(env, take_threads_to_unblock);
}

// The rest report events to JVMTI and JFR, so there is nobody to tell. The compiler leaves the calls out.
JVM_EXPORT void JVM_VirtualThreadStart(JNIEnv* /*env*/, jobject /*thread*/) {}

JVM_EXPORT void JVM_VirtualThreadEnd(JNIEnv* /*env*/, jobject /*thread*/) {}

JVM_EXPORT void JVM_VirtualThreadMount(JNIEnv* /*env*/, jobject /*thread*/, jboolean /*hide*/) {}

JVM_EXPORT void JVM_VirtualThreadUnmount(JNIEnv* /*env*/, jobject /*thread*/, jboolean /*hide*/) {}

JVM_EXPORT void JVM_VirtualThreadDisableSuspend(JNIEnv* /*env*/, jclass /*type*/, jboolean /*enter*/) {}

JVM_EXPORT void JVM_VirtualThreadPinnedEvent(JNIEnv* /*env*/, jclass /*type*/, jstring /*operation*/) {}

}  // namespace dewar
