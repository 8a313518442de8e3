// The classes that no class file describes: primitive types and arrays (JVMS 5.3.3).
#pragma once

#include "runtime/classes/loading.h"

namespace dewar {

// With their array classes. Object, Cloneable, Serializable and Class are loaded.
Result<void> create_primitive_classes(Thread& thread);

// The type that Java calls `name`, or null.
Class* find_primitive_class(std::string_view name);

// "I", "Ljava/lang/String;" or "[I".
std::string descriptor_of(const Class& type);

}  // namespace dewar
