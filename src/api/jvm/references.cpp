// java.lang.ref. The collector runs only with the world stopped, so a referent needs no barrier to read or to clear.
#include "api/builtins.h"
#include "api/jni/handles.h"
#include "runtime/classes/options.h"
#include "runtime/collection.h"

namespace dewar {
namespace {

bool refers_to(Thread& /*thread*/, Handle<> reference, Handle<> object) {
  return lib::Reference_referent.get(reference.get()) == object.get();
}

void clear(Thread& /*thread*/, Handle<> reference) { lib::Reference_referent.set(reference.get(), nullptr); }

const Builtins kReference("java/lang/ref/Reference", {builtin<refers_to>("refersTo0"), builtin<clear>("clear0")});
const Builtins kPhantom("java/lang/ref/PhantomReference", {builtin<refers_to>("refersTo0"), builtin<clear>("clear0")});

}  // namespace

JVM_EXPORT jboolean JVM_ReferenceRefersTo(JNIEnv* env, jobject reference, jobject object) {
  return in_vm<jboolean>(env,
                         [&](Thread& thread) { return refers_to(thread, handle_of(reference), handle_of(object)); });
}

JVM_EXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv* env, jobject reference, jobject object) {
  return JVM_ReferenceRefersTo(env, reference, object);
}

JVM_EXPORT void JVM_ReferenceClear(JNIEnv* env, jobject reference) {
  in_vm(env, [&](Thread& thread) { clear(thread, handle_of(reference)); });
}

JVM_EXPORT jboolean JVM_HasReferencePendingList(JNIEnv* env) {
  return in_vm<jboolean>(env, [](Thread& /*thread*/) { return has_pending_references(); });
}

JVM_EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv* env) {
  return in_vm<jobject>(env, [](Thread& /*thread*/) { return take_pending_references(); });
}

JVM_EXPORT void JVM_WaitForReferencePendingList(JNIEnv* env) { in_vm(env, wait_for_pending_references); }

JVM_EXPORT jboolean JVM_IsFinalizationEnabled(JNIEnv* /*env*/) { return is_finalization_enabled; }

// It feeds only HotSpot's statistics about finalisers.
JVM_EXPORT void JVM_ReportFinalizationComplete(JNIEnv* /*env*/, jobject /*object*/) {}

}  // namespace dewar
