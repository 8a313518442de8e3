// Native methods that the VM implements itself. They run managed, with no JNI transition, and take precedence over a
// library's function and over RegisterNatives.
//
//   Result<bool> is_instance(Thread&, Handle<> mirror, Handle<> object) { ... }
//   const Builtins kClass("java/lang/Class", {builtin<is_instance>("isInstance")});
//
// After the Thread&, a function takes the receiver, if there is one, and the Java arguments: Handles and primitives.
#pragma once

#include <initializer_list>

#include "base/result.h"
#include "object/member.h"
#include "object/slot.h"

namespace dewar {

class Thread;

using BuiltinFunction = Result<Slot> (*)(Thread& thread, Slot* arguments);

struct Builtin {
  const char* name;
  const char* descriptor;  // Null if the name is enough.
  BuiltinFunction function;
  bool may_have_stub = true;
};

// Registers a class's builtins, from a static initialiser.
struct Builtins {
  Builtins(const char* class_name, std::initializer_list<Builtin> builtins);
};

// Null if the method has none.
const Builtin* find_builtin(const Method& method);

namespace builtin_detail {

template <typename T>
T take(Slot*& next) {
  Slot& slot = *next;
  next += std::is_same_v<T, i64> || std::is_same_v<T, double> ? 2 : 1;
  if constexpr (std::is_arithmetic_v<T>) {
    return slot.as<T>();
  } else {
    return T(&slot.ref_slot());
  }
}

template <typename T>
Result<Slot> to_slot(T value) {
  return Slot(value);
}
template <typename T>
Result<Slot> to_slot(Result<T> result) {
  if (!result.ok()) return Thrown{};
  if constexpr (std::is_void_v<T>) {
    return Slot();
  } else {
    return Slot(result.value());
  }
}

template <typename Return, typename... Arguments>
[[gnu::always_inline]] inline Result<Slot> apply(Return (*function)(Thread&, Arguments...), Thread& thread,
                                                 [[maybe_unused]] Slot* next) {
  // Braces make the arguments evaluate from left to right.
  struct Call {
    Call(Return (*function)(Thread&, Arguments...), Thread& thread, Arguments... arguments) {
      if constexpr (std::is_void_v<Return>) {
        function(thread, arguments...);
      } else {
        result = to_slot(function(thread, arguments...));
      }
    }
    Result<Slot> result = Slot();
  };
  return Call{function, thread, take<Arguments>(next)...}.result;
}

}  // namespace builtin_detail

template <auto Function>
Builtin builtin(const char* name, const char* descriptor = nullptr) {
  return {name, descriptor,
          [](Thread& thread, Slot* arguments) { return builtin_detail::apply(Function, thread, arguments); }};
}

// For one that needs the interpreter's frame beneath it, however warm it gets.
inline Builtin always_interpreted(Builtin builtin) {
  builtin.may_have_stub = false;
  return builtin;
}

// For a class whose natives are all builtins, which leaves its registerNatives with nothing to do.
inline Builtin no_registration() {
  return {"registerNatives", nullptr, [](Thread&, Slot*) { return Result<Slot>(Slot()); }};
}

}  // namespace dewar
