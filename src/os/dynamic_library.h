// Shared libraries.
#pragma once

#include <string>
#include <string_view>

namespace dewar::os {

// Opaque. The class library keeps these in `long`s.
struct Library;

// The file name of the library called `name`: "libzip.so" for "zip".
std::string library_file_name(std::string_view name);

// Null on failure, when library_error says why. This runs the library's initialisers, which may block.
Library* open_library(const char* path);
void close_library(Library* library);
// Of the calling thread's last failure.
const char* library_error();

// Null if the library has no such symbol.
void* find_symbol(Library* library, const char* name);

template <typename Function>
Function* find_function(Library* library, const char* name) {
  return reinterpret_cast<Function*>(find_symbol(library, name));
}

// Where an address lies among the loaded libraries. Each name is null if it is unknown.
struct CodeLocation {
  const char* library_path;
  const void* library_base;
  const char* symbol;
};
CodeLocation locate_code(const void* address);

}  // namespace dewar::os
