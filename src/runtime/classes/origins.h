// How error messages say where a class comes from.
#pragma once

#include "runtime/classes/loading.h"

namespace dewar {

// "'app'", or "com.example.Loader @1b6d3586".
std::string describe_loader(const ClassLoader& loader);

// "java.lang.String is in module java.base of loader 'bootstrap'".
std::string describe_origin(const Class& type);
// The same, and then ", parent loader ..." unless it is one of the JDK's loaders.
std::string describe_origin_with_parent(const Class& type);

// Its class and message, found without running Java code.
std::string describe_throwable(Ref<> throwable);

// "class", "abstract class" or "interface".
const char* describe_kind(const Class& type);

}  // namespace dewar
