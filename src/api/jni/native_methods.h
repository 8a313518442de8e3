// Binding native methods to C functions. runtime/call.h declares the call itself.
#pragma once

#include <string>

#include "object/member.h"
#include "os/dynamic_library.h"
#include "runtime/root.h"

namespace dewar {

// RegisterNatives. With null, the method is looked up by name again when it is next called.
void set_native_function(Method& method, void* function);

// Searches the libraries of the method's loader by the names that JNI gives it. Throws UnsatisfiedLinkError.
Result<void*> find_native_function(Thread& thread, const Method& method);

// The JDK's libjava. The boot loader's natives are sought there first, since the code that loads other libraries needs
// them. Set at start-up.
inline os::Library* java_library = nullptr;

// "Java_", the class and the method, as JNI escapes them. Empty if the result could be mistaken for another method's.
std::string short_jni_name(std::string_view class_name, std::string_view method_name);
// What the long name adds to the short one.
std::string jni_name_suffix(std::string_view descriptor);

}  // namespace dewar
