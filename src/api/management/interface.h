// The functions that the JDK's libmanagement and libmanagement_ext call, and the types that they share with the VM.
// The layouts and numbers are those libraries'.
#pragma once

#include "api/jni/handles.h"

namespace dewar::management {

// memory.cpp. A null `manager` or `pool` asks for them all.
jobjectArray memory_pools(JNIEnv* env, jobject manager);
jobjectArray memory_managers(JNIEnv* env, jobject pool);
jobject memory_usage(JNIEnv* env, jboolean of_heap);
jobject pool_usage(JNIEnv* env, jobject pool);
jobject pool_peak_usage(JNIEnv* env, jobject pool);
jobject pool_usage_after_collection(JNIEnv* env, jobject pool);
void reset_pool_peak(jobject pool);
jlong collection_count(jobject manager);
jlong collection_millis(jobject manager);

struct CollectionAttribute {
  const char* name;
  char type;
  const char* description;
};
constexpr jint kCollectionAttributeCount = 1;
jint describe_collection_attributes(JNIEnv* env, jobject manager, CollectionAttribute* attributes, jint count);

struct CollectionReport {
  jlong number;  // From 1; 0 if there has been none.
  jlong start_millis;
  jlong end_millis;
  jobjectArray usage_before;
  jobjectArray usage_after;
  jint attribute_count;
  jvalue* attributes;
};
void report_last_collection(JNIEnv* env, jobject manager, CollectionReport* report);

// notifications.cpp
enum class Threshold : jint { UsageHigh = 901, UsageLow, CollectionHigh, CollectionLow };
void set_pool_sensor(JNIEnv* env, jobject pool, Threshold kind, jobject sensor);
jlong set_pool_threshold(JNIEnv* env, jobject bean, Threshold kind, jlong bytes);
void enable_collection_notifications(JNIEnv* env, jobject manager, jboolean enabled);

// threads.cpp. An id of 0 is the current thread's, and a time or size of -1 says that no thread has the id.
jlong thread_cpu_nanos(JNIEnv* env, jlong id, jboolean with_system_time);
void threads_cpu_nanos(JNIEnv* env, jlongArray ids, jlongArray times, jboolean with_system_time);
jlong thread_allocated_bytes(JNIEnv* env, jlong id);
void threads_allocated_bytes(JNIEnv* env, jlongArray ids, jlongArray sizes);
jlong total_allocated_bytes(JNIEnv* env);
void reset_delay_times(Thread& thread);

// thread_info.cpp. A `max_depth` of -1 is no limit, and null `ids` asks for every thread.
jint fill_thread_infos(JNIEnv* env, jlongArray ids, jint max_depth, jobjectArray infos);
jobjectArray dump_threads(JNIEnv* env, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers,
                          jint max_depth);
jobjectArray find_deadlocks(JNIEnv* env, jboolean monitors_only);

// flags.cpp
struct FlagReport {
  enum class Type : jint { Boolean = 1, Text, Integer, Real };
  enum class Origin : jint { Default = 1, CommandLine = 2, Ergonomic = 6 };

  jstring name;
  jvalue value;
  Type type;
  Origin origin;
  u32 is_writable : 1;
  u32 is_external : 1;
  void* reserved[2];
};
jlong flag_count();
jobjectArray flag_names(JNIEnv* env);
jint report_flags(JNIEnv* env, jobjectArray names, FlagReport* reports, jint count);

}  // namespace dewar::management
