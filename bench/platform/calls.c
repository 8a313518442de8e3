#include <jni.h>

JNIEXPORT jint JNICALL Java_Calls_add(JNIEnv* env, jclass type, jint left, jint right) { return left + right; }

JNIEXPORT jint JNICALL Java_Calls_length(JNIEnv* env, jclass type, jarray array) {
  return (*env)->GetArrayLength(env, array);
}

JNIEXPORT int add(int left, int right) { return left + right; }
