// "Resolving Native Method Names", in chapter 2 of the JNI specification.
#include "api/jni/native_methods.h"
#include "base/text.h"
#include "object/library.h"
#include "runtime/call.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

bool is_alphanumeric(char16_t unit) {
  return (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
}

// Appends an underscore and the escaped text. False if a digit after an underscore would read as an escape.
bool append_escaped(std::string& name, std::string_view text) {
  name += '_';
  bool is_unambiguous = true;
  for (const char16_t unit : decode_utf8(text)) {
    if (unit >= '0' && unit <= '3' && name.back() == '_') is_unambiguous = false;
    switch (unit) {
      case '/': name += '_'; break;
      case '_': name += "_1"; break;
      case ';': name += "_2"; break;
      case '[': name += "_3"; break;
      default:
        name += is_alphanumeric(unit) ? std::string(1, static_cast<char>(unit)) : format("_0%04x", unsigned{unit});
    }
  }
  return is_unambiguous;
}

Result<void*> ask_loader(Thread& thread, const Method& method, const std::string& symbol) {
  const Root entry_name(thread, TRY(new_string(thread, symbol)));
  const Ref<> java_name = TRY(new_string(thread, method.name->view()));
  const Class& holder = *method.holder;
  const Slot address = TRY(call(thread, *lib::ClassLoader_findNative,
                                {java_loader_of(holder), holder.mirror(), entry_name.get(), java_name}));
  return pointer_from_bits(address.bits());
}

// The dynamic linker's lock may be held by a thread that is running a library's initialiser.
void* find_in_java_library(Thread& thread, const std::string& symbol) {
  const SafeRegion safe(thread);
  return os::find_symbol(java_library, symbol.c_str());
}

}  // namespace

std::string short_jni_name(std::string_view class_name, std::string_view method_name) {
  std::string name = "Java";
  return append_escaped(name, class_name) && append_escaped(name, method_name) ? name : "";
}

std::string jni_name_suffix(std::string_view descriptor) {
  std::string suffix = "_";
  const size_t parameters_length = descriptor.size() - return_descriptor(descriptor).size() - 2;
  return append_escaped(suffix, descriptor.substr(1, parameters_length)) ? suffix : "";
}

Result<void*> find_native_function(Thread& thread, const Method& method) {
  const std::string short_name = short_jni_name(method.holder->name->view(), method.name->view());
  if (!short_name.empty()) {
    const std::string names[] = {short_name, short_name + jni_name_suffix(method.descriptor->view())};
    if (method.holder->loader == &boot_loader()) {
      for (const std::string& name : names)
        if (void* function = find_in_java_library(thread, name)) return function;
    }
    for (const std::string& name : names)
      if (void* function = TRY(ask_loader(thread, method, name))) return function;
  }
  return raise(thread, exception::UnsatisfiedLink, "'%s'", method.external_name().c_str());
}

}  // namespace dewar
