// Making and inspecting objects, their monitors, and direct buffers.
#include "api/jni/environment.h"
#include "runtime/allocation.h"
#include "runtime/call.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/instantiation.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"
#include "runtime/threads/monitors.h"

namespace dewar {
namespace {

// A class that is not loaded has no instances.
bool is_instance_of_named(Ref<> object, std::string_view class_name) {
  const Class* type = find_loaded_class(boot_loader(), Symbol::intern(class_name));
  return object && type != nullptr && object->type().is_subtype_of(*type);
}

jobject alloc_object(JNIEnv* env, jclass mirror) {
  return in_vm<jobject>(env, [&](Thread& thread) { return instantiate_reflectively(thread, class_of(mirror)); });
}

jclass get_object_class(JNIEnv* env, jobject object) {
  return in_vm<jclass>(env, [&](Thread&) { return &handle_of(object)->type(); });
}

jboolean is_instance_of(JNIEnv* env, jobject object, jclass mirror) {
  return in_vm<jboolean>(env, [instance = handle_of(object), mirror](Thread&) {
    return !instance || instance->type().is_subtype_of(class_of(mirror));
  });
}

jboolean is_virtual_thread(JNIEnv* env, jobject object) {
  return in_vm<jboolean>(
      env, [&](Thread&) { return is_instance_of_named(to_managed(object), "java/lang/BaseVirtualThread"); });
}

template <Result<void> (*kOperation)(Thread&, Ref<>)>
jint on_monitor(JNIEnv* env, jobject object) {
  return in_vm<jint>(env, [&](Thread& thread) {
    const Ref<> target = to_managed(object);
    const Result<void> result = target ? kOperation(thread, target) : raise(thread, exception::NullPointer);
    return result.ok() ? JNI_OK : JNI_ERR;
  });
}

Result<void> enter(Thread& thread, Ref<> object) {
  monitor_enter(thread, object);
  return {};
}

Result<void> leave(Thread& thread, Ref<> object) {
  if (monitor_exit(thread, object)) return {};
  return raise(thread, exception::IllegalMonitorState, "current thread is not owner");
}

jobject new_direct_byte_buffer(JNIEnv* env, void* address, jlong capacity) {
  return in_vm<jobject>(env, [&](Thread& thread) { return new_direct_buffer(thread, address, capacity); });
}

bool is_direct_buffer(Ref<> object) { return is_instance_of_named(object, "sun/nio/ch/DirectBuffer"); }

u32 buffer_field_offset(std::string_view name, std::string_view descriptor) {
  return library_field(*find_loaded_class(boot_loader(), Symbol::intern("java/nio/Buffer")), name, descriptor).offset;
}

void* get_direct_buffer_address(JNIEnv* env, jobject buffer) {
  return in_vm<void*>(env, [object = handle_of(buffer)](Thread&) -> void* {
    if (!is_direct_buffer(object.get())) return nullptr;
    static const u32 offset = buffer_field_offset("address", "J");
    return pointer_from_bits(object->get<u64>(offset));
  });
}

jlong get_direct_buffer_capacity(JNIEnv* env, jobject buffer) {
  return in_vm<jlong>(env, [object = handle_of(buffer)](Thread&) {
    if (!is_direct_buffer(object.get())) return -1;
    static const u32 offset = buffer_field_offset("capacity", "I");
    return object->get<i32>(offset);
  });
}

}  // namespace

Result<Ref<>> new_direct_buffer(Thread& thread, void* address, i64 capacity) {
  const Class& type = *TRY(library_class(thread, "java/nio/DirectByteBuffer"));
  const Root buffer(thread, TRY(new_instance(thread, type)));
  const auto bits = static_cast<i64>(bits_of_pointer(address));
  TRY(call(thread, library_method(type, "<init>", "(JJ)V"), {buffer.get(), bits, capacity}));
  return buffer.get();
}

void add_object_functions(JNINativeInterface_& table) {
  table.AllocObject = alloc_object;
  table.GetObjectClass = get_object_class;
  table.IsInstanceOf = is_instance_of;
  table.IsVirtualThread = is_virtual_thread;
  table.MonitorEnter = on_monitor<enter>;
  table.MonitorExit = on_monitor<leave>;
  table.NewDirectByteBuffer = new_direct_byte_buffer;
  table.GetDirectBufferAddress = get_direct_buffer_address;
  table.GetDirectBufferCapacity = get_direct_buffer_capacity;
}

}  // namespace dewar
