// java.lang.Object, and System's copying and hashing.
#include "api/builtins.h"
#include "api/jni/handles.h"
#include "runtime/allocation.h"
#include "runtime/threads/monitors.h"

namespace dewar {
namespace {

Ref<> get_class(Thread& /*thread*/, Handle<> object) { return object->type().mirror(); }

i32 hash_code(Thread& thread, Handle<> object) { return object ? identity_hash(thread, object.get()) : 0; }

Result<Ref<>> clone_object(Thread& thread, Handle<> object) { return clone(thread, object); }

Result<void> wait(Thread& thread, Handle<> object, i64 millis) {
  return monitor_wait(thread, object, millis, Blocking::MayUnmount);
}

Result<void> notify(Thread& thread, Handle<> object) { return monitor_notify(thread, object.get(), false); }

Result<void> notify_all(Thread& thread, Handle<> object) { return monitor_notify(thread, object.get(), true); }

Result<void> array_copy(Thread& thread, Handle<> source, i32 source_index, Handle<> destination, i32 destination_index,
                        i32 length) {
  return copy_array(thread, source.get(), source_index, destination.get(), destination_index, length);
}

const Builtins kObject("java/lang/Object", {
                                               builtin<get_class>("getClass"),
                                               builtin<hash_code>("hashCode"),
                                               builtin<clone_object>("clone"),
                                               builtin<notify>("notify"),
                                               builtin<notify_all>("notifyAll"),
                                               always_interpreted(builtin<wait>("wait0")),
                                           });
const Builtins kSystem("java/lang/System", {builtin<array_copy>("arraycopy"), builtin<hash_code>("identityHashCode")});

}  // namespace

JVM_EXPORT jint JVM_IHashCode(JNIEnv* env, jobject object) {
  return in_vm<jint>(env, [&](Thread& thread) { return hash_code(thread, handle_of(object)); });
}

JVM_EXPORT jobject JVM_Clone(JNIEnv* env, jobject object) {
  return in_vm<jobject>(env, [&](Thread& thread) { return clone(thread, handle_of(object)); });
}

JVM_EXPORT void JVM_MonitorWait(JNIEnv* env, jobject object, jlong millis) {
  in_vm(env, [&](Thread& thread) { return monitor_wait(thread, handle_of(object), millis); });
}

JVM_EXPORT void JVM_MonitorNotify(JNIEnv* env, jobject object) {
  in_vm(env, [&](Thread& thread) { return notify(thread, handle_of(object)); });
}

JVM_EXPORT void JVM_MonitorNotifyAll(JNIEnv* env, jobject object) {
  in_vm(env, [&](Thread& thread) { return notify_all(thread, handle_of(object)); });
}

JVM_EXPORT void JVM_ArrayCopy(JNIEnv* env, jclass /*system*/, jobject source, jint source_index, jobject destination,
                              jint destination_index, jint length) {
  in_vm(env, [&](Thread& thread) {
    return array_copy(thread, handle_of(source), source_index, handle_of(destination), destination_index, length);
  });
}

}  // namespace dewar
