// jdk.internal.misc.CDS. No archive is in use or being written, so lookups find nothing, and the library does not ask
// for the rest.
#include "api/jni/handles.h"

namespace dewar {

// A set of bits, each for one way of using or writing an archive.
JVM_EXPORT jint JVM_GetCDSConfigStatus() { return 0; }

// Zero tells the library to choose its own seed.
JVM_EXPORT jlong JVM_GetRandomSeedForDumping() { return 0; }

// The class finds its archived fields null, and computes them.
JVM_EXPORT void JVM_InitializeFromArchive(JNIEnv* /*env*/, jclass /*type*/) {}

// Only classes that were initialised ahead of time need one.
JVM_EXPORT jboolean JVM_NeedsClassInitBarrierForCDS(JNIEnv* /*env*/, jclass /*type*/) { return JNI_FALSE; }

JVM_EXPORT void JVM_DefineArchivedModules(JNIEnv* env) { refuse(env, __func__); }

JVM_EXPORT void JVM_DumpClassListToFile(JNIEnv* env) { refuse(env, __func__); }

JVM_EXPORT void JVM_DumpDynamicArchive(JNIEnv* env) { refuse(env, __func__); }

JVM_EXPORT void JVM_LogLambdaFormInvoker(JNIEnv* env) { refuse(env, __func__); }

JVM_EXPORT void JVM_RegisterLambdaProxyClassForArchiving(JNIEnv* env) { refuse(env, __func__); }

JVM_EXPORT jclass JVM_LookupLambdaProxyClassFromArchive(JNIEnv* env) {
  refuse(env, __func__);
  return nullptr;
}

}  // namespace dewar
