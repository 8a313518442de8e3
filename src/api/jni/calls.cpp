// Calling Java methods from native code. A jmethodID is the Method's address.
//
// There are four kinds of call, with ten result types and three ways to pass arguments. All end in `invoke`.
#include <cstdarg>

#include "api/jni/environment.h"
#include "runtime/call.h"
#include "runtime/classes/instantiation.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/reflection.h"
#include "runtime/classes/resolution.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

Method& method_of(jmethodID id) { return *reinterpret_cast<Method*>(id); }
jmethodID id_of(Method& method) { return reinterpret_cast<jmethodID>(&method); }

Method* find_method(const Class& type, std::string_view name, const char* descriptor) {
  const Symbol* name_symbol = Symbol::find(name);
  const Symbol* descriptor_symbol = Symbol::find(descriptor);
  if (name_symbol == nullptr || descriptor_symbol == nullptr || type.is_primitive()) return nullptr;
  return name.starts_with('<') ? type.find_method(name_symbol, descriptor_symbol)
                               : lookup_method(type, name_symbol, descriptor_symbol);
}

template <bool kIsStatic>
jmethodID get_method_id(JNIEnv* env, jclass mirror, const char* name, const char* descriptor) {
  return in_vm<jmethodID>(env, [&](Thread& thread) -> Result<jmethodID> {
    Class& type = class_of(mirror);
    TRY(initialize(thread, type));
    Method* method = find_method(type, name, descriptor);
    if (method == nullptr || method->access.is_static() != kIsStatic) {
      return raise(thread, exception::NoSuchMethod, "%sL%s;.%s%s", kIsStatic ? "static " : "", type.name->c_str(), name,
                   descriptor);
    }
    TRY(link_class(thread, *method->holder));
    return id_of(*method);
  });
}

jmethodID from_reflected_method(JNIEnv* env, jobject reflected) {
  return in_vm<jmethodID>(env, [&](Thread& thread) -> Result<jmethodID> {
    Method& method = method_of_reflected(to_managed(reflected));
    TRY(initialize(thread, *method.holder));
    return id_of(method);
  });
}

jobject to_reflected_method(JNIEnv* env, jclass, jmethodID id, jboolean /*is_static*/) {
  return in_vm<jobject>(env, [&](Thread& thread) { return reflect_method(thread, method_of(id)); });
}

// The arguments of a call, from an array or from a variadic list.
class NativeArguments : Pinned {
 public:
  explicit NativeArguments(const jvalue* array) : array_(array), is_list_(false) {}
  explicit NativeArguments(va_list list) : is_list_(true) { va_copy(list_, list); }
  ~NativeArguments() {
    if (is_list_) va_end(list_);
  }

  Slot next(BasicType type) {
    switch (type) {
      case BasicType::Boolean: return take<jboolean, jint>();
      case BasicType::Byte: return take<jbyte, jint>();
      case BasicType::Char: return take<jchar, jint>();
      case BasicType::Short: return take<jshort, jint>();
      case BasicType::Int: return take<jint>();
      case BasicType::Long: return take<jlong>();
      case BasicType::Float: return take<jfloat, jdouble>();
      case BasicType::Double: return take<jdouble>();
      default: return take<jobject>();
    }
  }

 private:
  template <typename T, typename Promoted = T>
  Slot take() {
    return to_managed(is_list_ ? static_cast<T>(va_arg(list_, Promoted)) : *reinterpret_cast<const T*>(array_++));
  }

  const jvalue* array_ = nullptr;
  va_list list_;
  bool is_list_;
};

enum class CallKind : u8 { Virtual, Nonvirtual, Static, Constructor };

Result<Slot> call_with(Thread& thread, CallKind kind, Ref<> receiver, Method& method, NativeArguments& arguments) {
  auto* slots = static_cast<Slot*>(__builtin_alloca(sizeof(Slot) * (method.argument_slots + 1)));
  size_t count = 0;
  if (kind != CallKind::Static) {
    if (!receiver) return raise(thread, exception::NullPointer);
    slots[count++] = receiver;
  }
  for (const std::string_view parameter : Parameters(method.descriptor->view()))
    slots[count++] = arguments.next(basic_type_of(parameter));
  const std::span<const Slot> passed(slots, count);
  return kind == CallKind::Virtual ? call_virtual(thread, method, passed) : call(thread, method, passed);
}

// `target` is the receiver, or else a class.
Result<Slot> invoke(Thread& thread, CallKind kind, jobject target, Method& method, NativeArguments& arguments) {
  if (kind == CallKind::Static) TRY(initialize(thread, *method.holder));
  if (kind != CallKind::Constructor) return call_with(thread, kind, to_managed(target), method, arguments);
  const Root object(thread, TRY(instantiate_reflectively(thread, class_of(static_cast<jclass>(target)))));
  TRY(call_with(thread, kind, object.get(), method, arguments));
  return object.get();
}

// `Ignored` is the class that the nonvirtual functions take.
template <typename T, CallKind kKind, typename Target, typename... Ignored>
struct Calls {
  static T with_arguments(JNIEnv* env, Target target, jmethodID id, NativeArguments arguments) {
    return in_vm<T>(env, [&](Thread& thread) {
      const Result<Slot> result = invoke(thread, kKind, target, method_of(id), arguments);
      if constexpr (!std::is_void_v<T>) return result.ok() ? result.value().as<Managed<T>>() : Managed<T>{};
    });
  }

  static T with_array(JNIEnv* env, Target target, Ignored..., jmethodID id, const jvalue* array) {
    return with_arguments(env, target, id, NativeArguments(array));
  }

  static T with_list(JNIEnv* env, Target target, Ignored..., jmethodID id, va_list list) {
    return with_arguments(env, target, id, NativeArguments(list));
  }

  static T variadic(JNIEnv* env, Target target, Ignored..., jmethodID id, ...) {
    struct List {
      ~List() { va_end(arguments); }
      va_list arguments;
    } list;
    va_start(list.arguments, id);
    return with_arguments(env, target, id, NativeArguments(list.arguments));
  }

  static void add(decltype(&variadic)& plain, decltype(&with_list)& listed, decltype(&with_array)& arrayed) {
    plain = variadic;
    listed = with_list;
    arrayed = with_array;
  }
};

}  // namespace

void add_call_functions(JNINativeInterface_& table) {
  table.GetMethodID = get_method_id<false>;
  table.GetStaticMethodID = get_method_id<true>;
  table.FromReflectedMethod = from_reflected_method;
  table.ToReflectedMethod = to_reflected_method;
#define FORMS(function) table.function, table.function##V, table.function##A
#define ADD(Name, Type)                                                                         \
  Calls<Type, CallKind::Virtual, jobject>::add(FORMS(Call##Name##Method));                      \
  Calls<Type, CallKind::Nonvirtual, jobject, jclass>::add(FORMS(CallNonvirtual##Name##Method)); \
  Calls<Type, CallKind::Static, jclass>::add(FORMS(CallStatic##Name##Method));
  ADD(Void, void)
  ADD(Object, jobject)
  JNI_PRIMITIVE_TYPES(ADD)
  Calls<jobject, CallKind::Constructor, jclass>::add(FORMS(NewObject));
#undef ADD
#undef FORMS
}

}  // namespace dewar
