#include "runtime/exceptions.h"

#include "base/text.h"
#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/call.h"
#include "runtime/classes/loading.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

Method* find_constructor(const Class& type, std::string_view descriptor) {
  return type.find_method(Symbol::intern("<init>"), Symbol::intern(descriptor));
}

Result<Ref<>> construct(Thread& thread, Class& type, const char* message, Handle<> cause) {
  TRY(initialize(thread, type));
  const Root text(thread, message != nullptr ? TRY(new_string(thread, message)) : Ref<>());
  const Root throwable(thread, TRY(new_instance(thread, type)));

  // InvocationTargetException keeps its cause in a field of its own, which only this constructor sets.
  if (Method* wrapping = cause ? find_constructor(type, "(Ljava/lang/Throwable;Ljava/lang/String;)V") : nullptr) {
    TRY(call(thread, *wrapping, {throwable.get(), cause.get(), text.get()}));
    return throwable.get();
  }

  const char* descriptor = text ? "(Ljava/lang/String;)V" : "()V";
  Method* constructor = find_constructor(type, descriptor);
  if (constructor == nullptr)
    return raise(thread, exception::NoSuchMethod, "%s.<init>%s", type.external_name().c_str(), descriptor);
  const Slot arguments[] = {throwable.get(), text.get()};
  TRY(call(thread, *constructor, std::span(arguments, text ? 2 : 1)));
  if (cause) lib::Throwable_cause.set(throwable.get(), cause.get());
  return throwable.get();
}

}  // namespace

Thrown raise_instance_of(Thread& thread, Class& type, const char* message) {
  take_exception(thread);
  return rethrow(thread, TRY(construct(thread, type, message, nullptr)));
}

Thrown raise_with_cause(Thread& thread, ExceptionType type, const char* message, Handle<> cause) {
  const Root kept_cause(thread, cause.get());  // The handle may borrow the pending exception's own slot.
  take_exception(thread);
  Class& loaded = *TRY(load_class(thread, boot_loader(), type.name));
  return rethrow(thread, TRY(construct(thread, loaded, message, kept_cause)));
}

Thrown raise(Thread& thread, ExceptionType type) { return raise_with_cause(thread, type, nullptr, nullptr); }

Thrown raise(Thread& thread, ExceptionType type, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string message = format_list(format, arguments);
  va_end(arguments);
  return raise_with_cause(thread, type, message.c_str(), nullptr);
}

Thrown raise_unimplemented(Thread& thread, const char* what) {
  return raise(thread, exception::Internal, "Dewar does not implement %s yet", what);
}

Thrown raise_class_cast(Thread& thread, const Class& actual, const Class& wanted) {
  return raise(thread, exception::ClassCast, "class %s cannot be cast to class %s (%s)", actual.external_name().c_str(),
               wanted.external_name().c_str(), describe_origins(actual, wanted).c_str());
}

}  // namespace dewar
