#include "os/dynamic_library.h"

#include <dlfcn.h>

namespace dewar::os {

std::string library_file_name(std::string_view name) { return "lib" + std::string(name) + ".so"; }

Library* open_library(const char* path) { return static_cast<Library*>(dlopen(path, RTLD_LAZY)); }

void close_library(Library* library) { dlclose(library); }

const char* library_error() { return dlerror(); }

void* find_symbol(Library* library, const char* name) { return dlsym(library, name); }

CodeLocation locate_code(const void* address) {
  Dl_info info{};
  if (dladdr(address, &info) == 0) return {};
  return {info.dli_fname, info.dli_fbase, info.dli_sname};
}

}  // namespace dewar::os
