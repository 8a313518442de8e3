// Local, global and weak references.
#include "api/jni/environment.h"
#include "gc/root_set.h"

namespace dewar {
namespace {

using Strength = RootSet::Strength;

// As in HotSpot. Frames grow on demand, so a larger request is taken for a mistake.
constexpr jint kMaxLocalCapacity = 65536;

template <Strength kStrength>
RootSet& globals() {
  [[clang::no_destroy]] static RootSet set(kStrength);
  return set;
}

Ref<>* slot_of(jobject reference) { return reinterpret_cast<Ref<>*>(reference); }

template <Strength kStrength>
jobject new_global(JNIEnv* env, jobject object) {
  return in_vm<jobject>(env, [&](Thread&) {
    const Ref<> target = to_managed(object);
    return target ? reinterpret_cast<jobject>(globals<kStrength>().add(target)) : nullptr;
  });
}

template <Strength kStrength>
void delete_global(JNIEnv* env, jobject reference) {
  if (reference != nullptr) in_vm(env, [&](Thread&) { globals<kStrength>().remove(slot_of(reference)); });
}

jobject new_local_ref(JNIEnv* env, jobject object) {
  return in_vm<jobject>(env, [&](Thread&) { return to_managed(object); });
}

void delete_local_ref(JNIEnv* env, jobject reference) {
  if (reference != nullptr) in_vm(env, [&](Thread&) { *slot_of(reference) = nullptr; });
}

jint ensure_local_capacity(JNIEnv*, jint capacity) {
  return capacity >= 0 && capacity <= kMaxLocalCapacity ? JNI_OK : JNI_ERR;
}

jint push_local_frame(JNIEnv* env, jint capacity) {
  const jint status = ensure_local_capacity(env, capacity);
  if (status == JNI_OK) in_vm(env, [](Thread& thread) { thread.jni->locals.push_frame(); });
  return status;
}

jobject pop_local_frame(JNIEnv* env, jobject result) {
  return in_vm<jobject>(env, [&](Thread& thread) {
    const Ref<> kept = to_managed(result);
    LocalReferences& locals = thread.jni->locals;
    if (locals.depth() > thread.jni->native_call_depth) locals.pop_frames(locals.depth() - 1);
    return kept;
  });
}

jboolean is_same_object(JNIEnv* env, jobject first, jobject second) {
  return in_vm<jboolean>(env, [&](Thread&) { return to_managed(first) == to_managed(second); });
}

jobjectRefType get_object_ref_type(JNIEnv* env, jobject reference) {
  return in_vm<jobjectRefType>(env, [slot = slot_of(reference)](Thread& thread) {
    if (slot == nullptr) return JNIInvalidRefType;
    // A native method's arguments are in its stub's frame.
    const bool is_argument = bits_of_pointer(slot) > bits_of_pointer(__builtin_frame_address(0)) &&
                             bits_of_pointer(slot) < thread.execution.native_stack_end;
    if (is_argument || thread.jni->locals.contains(slot)) return JNILocalRefType;
    if (globals<Strength::Strong>().contains(slot)) return JNIGlobalRefType;
    return globals<Strength::Weak>().contains(slot) ? JNIWeakGlobalRefType : JNIInvalidRefType;
  });
}

}  // namespace

void add_reference_functions(JNINativeInterface_& table) {
  table.NewGlobalRef = new_global<Strength::Strong>;
  table.DeleteGlobalRef = delete_global<Strength::Strong>;
  table.NewWeakGlobalRef = new_global<Strength::Weak>;
  table.DeleteWeakGlobalRef = delete_global<Strength::Weak>;
  table.NewLocalRef = new_local_ref;
  table.DeleteLocalRef = delete_local_ref;
  table.EnsureLocalCapacity = ensure_local_capacity;
  table.PushLocalFrame = push_local_frame;
  table.PopLocalFrame = pop_local_frame;
  table.IsSameObject = is_same_object;
  table.GetObjectRefType = get_object_ref_type;
}

}  // namespace dewar
