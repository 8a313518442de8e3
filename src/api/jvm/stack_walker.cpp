// java.lang.StackWalker. The frames below a walk cannot change while it lasts, so they are noted once, and handed to
// the library in the batches that it asks for.
#include "api/jni/handles.h"
#include "runtime/backtrace.h"
#include "runtime/call.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/reflection.h"
#include "runtime/exceptions.h"
#include "runtime/stack/java_frames.h"
#include "runtime/stack/mount.h"
#include "runtime/stack/stack_chunk.h"
#include "runtime/strings.h"
#include "runtime/threads/continuations.h"

namespace dewar {
namespace {

// StackStreamFactory's modes.
constexpr jint kClassInfoOnly = 0x2;
constexpr jint kShowHiddenFrames = 0x20;
constexpr jint kFillLiveFrames = 0x100;

// The bits of ClassFrameInfo.flags that are the VM's to set.
constexpr i32 kMemberFlags = 0x00ffffff;

struct FrameFields {
  LibraryField<Ref<>> method;  // A Class, or in a StackFrameInfo a ResolvedMethodName.
  LibraryField<i32> flags;
  LibraryField<i32> bci;
  LibraryField<Ref<>> name;
  LibraryField<Ref<>> type;
};

Result<const FrameFields*> frame_fields(Thread& thread) {
  const Class& info = *TRY(library_class(thread, "java/lang/StackFrameInfo"));
  static const FrameFields fields{
      .method = {library_field(*info.super, "classOrMemberName", "Ljava/lang/Object;").offset},
      .flags = {library_field(*info.super, "flags", "I").offset},
      .bci = {library_field(info, "bci", "I").offset},
      .name = {library_field(info, "name", "Ljava/lang/String;").offset},
      .type = {library_field(info, "type", "Ljava/lang/Object;").offset},
  };
  return &fields;
}

// The library keeps its address, as the walk's anchor.
struct Walk {
  jint mode;
  Backtrace frames;
  size_t next = 0;
};

Result<Walk*> walk_at(Thread& thread, jlong anchor) {
  // The library marks a finished walk with -1, but may still try to read from it.
  if (anchor == 0 || anchor == -1) return raise(thread, exception::Internal, "doStackWalk: corrupted buffers");
  return pointer_from_bits<Walk>(anchor);
}

bool is_shown(const JavaFrame& frame, jint mode) {
  return (mode & kShowHiddenFrames) != 0 || !is_hidden_frame(frame.method());
}

// As far as the innermost continuation of that scope, if there is one.
Backtrace frames_below_walker(Thread& thread, const Class& abstract_walker, Ref<> scope, jint mode) {
  FrameRange range = stack_of(thread, StackPart::Whole);
  range.last = thread.execution.mount;
  while (range.last != nullptr && scope_of(range.last->continuation.get()) != scope) range.last = range.last->outer;
  Backtrace frames;
  walk_java_frames(range, [&](const JavaFrame& frame) {
    const Class& holder = *frame.method().holder;
    const bool is_walker =
        frames.empty() && (holder.is_subtype_of(abstract_walker) || holder.name->view() == "java/lang/StackWalker");
    if (!is_walker && is_shown(frame, mode)) frames.push_back({frame.body, static_cast<u16>(frame.bci)});
    return true;
  });
  return frames;
}

// None unless it is parked.
Backtrace frames_of_continuation(Ref<> continuation, jint mode) {
  Backtrace frames;
  ParkedFrames* parked = parked_frames_of(continuation);
  if (parked == nullptr) return frames;
  walk_java_frames(parked->frames(), [&](const JavaFrame& frame) {
    if (is_shown(frame, mode)) frames.push_back({frame.body, static_cast<u16>(frame.bci)});
    return true;
  });
  frames.pin_classes();
  return frames;
}

// Returns how many of the buffer's elements from `start` to `end` were filled.
Result<i32> fill_batch(Thread& thread, Walk& walk, Handle<ObjectArray> buffer, i32 start, i32 end) {
  const FrameFields& fields = *TRY(frame_fields(thread));
  i32 index = start;
  for (; index < end && walk.next < walk.frames.size(); ++index) {
    const BacktraceFrame frame = walk.frames[walk.next++];
    Method& method = *frame.body->method;
    const bool is_class_only = (walk.mode & kClassInfoOnly) != 0;
    const Ref<> identity = is_class_only ? method.holder->mirror() : TRY(new_resolved_method_name(thread, method));
    const Ref<> info = buffer->at(index);
    fields.method.set(info, identity);
    fields.flags.set(info, fields.flags.get(info) | (member_name_flags(method) & kMemberFlags));
    if (!is_class_only) fields.bci.set(info, frame.bci);
  }
  return index - start;
}

Result<Ref<>> run_walk(Thread& thread, Handle<> walker, Handle<> scope, Handle<> continuation, jint mode, i32 skipped,
                       Handle<ObjectArray> buffer, i32 start, i32 end) {
  if ((mode & kFillLiveFrames) != 0) return raise_unimplemented(thread, "LiveStackFrame");
  const Class& abstract_walker = *TRY(library_class(thread, "java/lang/StackStreamFactory$AbstractStackWalker"));
  Walk walk{mode,
            continuation ? frames_of_continuation(continuation.get(), mode)
                         : frames_below_walker(thread, abstract_walker, scope.get(), mode),
            static_cast<size_t>(skipped)};
  const i32 count = TRY(fill_batch(thread, walk, buffer, start, end));
  const auto anchor = static_cast<i64>(bits_of_pointer(&walk));
  Method& consume = library_method(abstract_walker, "doStackWalk", "(JIIII)Ljava/lang/Object;");
  return TRY(call(thread, consume, {walker.get(), anchor, skipped, count, start, start + count})).ref();
}

Result<BacktraceFrame> frame_of(Thread& thread, Handle<> info) {
  const FrameFields& fields = *TRY(frame_fields(thread));
  return BacktraceFrame{&method_of_resolved_name(fields.method.get(info.get())).body(),
                        static_cast<u16>(fields.bci.get(info.get()))};
}

Result<void> add_name_and_type(Thread& thread, Handle<> info) {
  const FrameFields& fields = *TRY(frame_fields(thread));
  const Method& method = method_of_resolved_name(fields.method.get(info.get()));
  const Root name(thread, TRY(intern_string(thread, method.name->view())));
  const Ref<> descriptor = TRY(new_string(thread, method.descriptor->view()));
  fields.name.set(info.get(), name.get());
  if (!fields.type.get(info.get())) fields.type.set(info.get(), descriptor);
  return {};
}

}  // namespace

JVM_EXPORT jobject JVM_CallStackWalk(JNIEnv* env, jobject walker, jint mode, jint skipped, jobject scope,
                                     jobject continuation, jint buffer_size, jint start, jobjectArray buffer) {
  return in_vm<jobject>(env, [&](Thread& thread) {
    return run_walk(thread, handle_of(walker), handle_of(scope), handle_of(continuation), mode, skipped,
                    handle_of<ObjectArray>(buffer), start, buffer_size);
  });
}

JVM_EXPORT jint JVM_MoreStackWalk(JNIEnv* env, jobject /*walker*/, jint /*mode*/, jlong anchor, jint /*last_count*/,
                                  jint buffer_size, jint start, jobjectArray buffer) {
  return in_vm<jint>(env, [&](Thread& thread) -> Result<i32> {
    return fill_batch(thread, *TRY(walk_at(thread, anchor)), handle_of<ObjectArray>(buffer), start, buffer_size);
  });
}

// The library moves on to a continuation's parent when it has had all its frames.
JVM_EXPORT void JVM_SetStackWalkContinuation(JNIEnv* env, jobject /*walker*/, jlong anchor, jobjectArray /*buffer*/,
                                             jobject continuation) {
  in_vm(env, [&](Thread& thread) -> Result<void> {
    Walk& walk = *TRY(walk_at(thread, anchor));
    walk.frames = frames_of_continuation(handle_of(continuation).get(), walk.mode);
    walk.next = 0;
    return {};
  });
}

JVM_EXPORT void JVM_ExpandStackFrameInfo(JNIEnv* env, jobject info) {
  in_vm(env, [&](Thread& thread) { return add_name_and_type(thread, handle_of(info)); });
}

JVM_EXPORT void JVM_InitStackTraceElement(JNIEnv* env, jobject element, jobject info) {
  in_vm(env, [&](Thread& thread) -> Result<void> {
    return describe_frame(thread, TRY(frame_of(thread, handle_of(info))), handle_of(element));
  });
}

}  // namespace dewar
