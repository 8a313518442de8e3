// Method.invoke and Constructor.newInstance, for the few calls that the class library does not make with method
// handles: those early in start-up, and those of native methods.
#include <vector>

#include "api/jni/handles.h"
#include "runtime/call.h"
#include "runtime/classes/boxing.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/instantiation.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/reflection.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

// With the receiver, if there is one. Nothing moves once the first slot is filled.
Result<std::vector<Slot>> convert_arguments(Thread& thread, const Method& method, Handle<> receiver,
                                            Handle<ObjectArray> arguments) {
  const Ref<ObjectArray> types = TRY(parameter_mirrors(thread, *method.holder->loader, method.descriptor->view()));
  const i32 count = arguments ? arguments->length : 0;
  if (count != types->length) return raise(thread, exception::IllegalArgument, "wrong number of arguments");

  std::vector<Slot> slots;
  if (!method.access.is_static()) slots.emplace_back(receiver.get());
  for (i32 i = 0; i < count; ++i) {
    const Class& type = class_of_mirror(types->at(i));
    const Ref<> argument = arguments->at(i);
    if (type.is_primitive() && !argument) return raise(thread, exception::IllegalArgument);
    const std::optional<Slot> value = type.is_primitive() ? unbox(argument, type.basic_type)
                                      : !argument || argument->type().is_subtype_of(type)
                                          ? std::optional<Slot>(argument)
                                          : std::nullopt;
    if (!value) return raise(thread, exception::IllegalArgument, "argument type mismatch");
    slots.push_back(*value);
  }
  return slots;
}

Thrown wrap_target_exception(Thread& thread) {
  const Root target(thread, take_exception(thread));
  const Class& wrapper = *TRY(library_class(thread, exception::InvocationTarget.name));
  return rethrow(thread,
                 TRY(construct(thread, library_method(wrapper, "<init>", "(Ljava/lang/Throwable;)V"), {target})));
}

Result<Slot> invoke(Thread& thread, Method& method, Handle<> receiver, Handle<ObjectArray> arguments) {
  const std::vector slots = TRY(convert_arguments(thread, method, receiver, arguments));
  const bool is_exact = method.access.is_static() || method.is_constructor();
  const Result<Slot> result = is_exact ? call(thread, method, slots) : call_virtual(thread, method, slots);
  if (!result.ok()) return wrap_target_exception(thread);
  return result;
}

Result<void> check_receiver(Thread& thread, const Method& method, Ref<> receiver) {
  if (!receiver) return raise(thread, exception::NullPointer);
  if (receiver->type().is_subtype_of(*method.holder)) return {};
  return raise(thread, exception::IllegalArgument, "object of type %s is not an instance of %s",
               receiver->type().external_name().c_str(), method.holder->external_name().c_str());
}

}  // namespace

JVM_EXPORT jobject JVM_InvokeMethod(JNIEnv* env, jobject reflected, jobject receiver, jobjectArray arguments) {
  return in_vm<jobject>(env, [&](Thread& thread) -> Result<Ref<>> {
    Method& method = method_of_reflected(handle_of(reflected).get());
    TRY(initialize(thread, *method.holder));
    if (!method.access.is_static()) TRY(check_receiver(thread, method, handle_of(receiver).get()));
    return box(thread, method.return_type,
               TRY(invoke(thread, method, handle_of(receiver), handle_of<ObjectArray>(arguments))));
  });
}

JVM_EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv* env, jobject reflected, jobjectArray arguments) {
  return in_vm<jobject>(env, [&](Thread& thread) -> Result<Ref<>> {
    Method& constructor = method_of_reflected(handle_of(reflected).get());
    const Root object(thread, TRY(instantiate_reflectively(thread, *constructor.holder)));
    TRY(invoke(thread, constructor, object, handle_of<ObjectArray>(arguments)));
    return object.get();
  });
}

}  // namespace dewar
