// There are no continuations, so the library gives each virtual thread an OS thread and has no use for the rest.
#include "api/jni/handles.h"

namespace dewar {

JVM_EXPORT jboolean JVM_IsContinuationsSupported() { return JNI_FALSE; }

JVM_EXPORT void JVM_RegisterContinuationMethods(JNIEnv* env, jclass /*type*/) { refuse(env, __func__); }

JVM_EXPORT void JVM_VirtualThreadStart(JNIEnv* env, jobject /*thread*/) { refuse(env, __func__); }

JVM_EXPORT void JVM_VirtualThreadEnd(JNIEnv* env, jobject /*thread*/) { refuse(env, __func__); }

JVM_EXPORT void JVM_VirtualThreadMount(JNIEnv* env, jobject /*thread*/, jboolean /*hide*/) { refuse(env, __func__); }

JVM_EXPORT void JVM_VirtualThreadUnmount(JNIEnv* env, jobject /*thread*/, jboolean /*hide*/) { refuse(env, __func__); }

JVM_EXPORT void JVM_VirtualThreadDisableSuspend(JNIEnv* env, jclass /*type*/, jboolean /*enter*/) {
  refuse(env, __func__);
}

JVM_EXPORT void JVM_VirtualThreadPinnedEvent(JNIEnv* env, jclass /*type*/, jstring /*operation*/) {
  refuse(env, __func__);
}

JVM_EXPORT jobject JVM_TakeVirtualThreadListToUnblock(JNIEnv* env, jclass /*type*/) {
  refuse(env, __func__);
  return nullptr;
}

}  // namespace dewar
