// jdk.internal.vm.Continuation.
#include "runtime/threads/continuations.h"

#include "api/builtins.h"
#include "api/jni/handles.h"
#include "runtime/exceptions.h"
#include "runtime/stack/mount.h"

namespace dewar {
namespace {

Result<void> enter(Thread& thread, Handle<> continuation, bool /*is_started*/, bool is_virtual_thread) {
  return run_continuation(thread, continuation, is_virtual_thread);
}

Result<i32> yield(Thread& thread) { return std::to_underlying(TRY(yield_continuation(thread))); }

i32 pinning(Thread& thread, Handle<> scope) { return std::to_underlying(pinning_within(thread, scope.get())); }

void pin(Thread& thread) {
  if (Mount* mount = thread.execution.mount) mount->pin_count++;
}

Result<void> unpin(Thread& thread) {
  Mount* mount = thread.execution.mount;
  if (mount == nullptr) return {};
  if (mount->pin_count == 0) return raise(thread, exception::IllegalState, "Not pinned");
  mount->pin_count--;
  return {};
}

const Builtins kContinuation("jdk/internal/vm/Continuation",
                             {builtin<enter>("enterSpecial"), builtin<yield>("doYield"), builtin<pinning>("isPinned0"),
                              builtin<pin>("pin"), builtin<unpin>("unpin")});

}  // namespace

JVM_EXPORT jboolean JVM_IsContinuationsSupported() { return JNI_TRUE; }

JVM_EXPORT void JVM_RegisterContinuationMethods(JNIEnv* env, jclass type) {
  in_vm(env, [&](Thread& /*thread*/) { prepare_continuations(class_of(type)); });
}

}  // namespace dewar
