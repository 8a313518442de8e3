// Native libraries, and the formatted output that the JDK's own take from the VM. The callers are all safe.
#include "api/jni/environment.h"
#include "api/startup/life_cycle.h"
#include "api/startup/options.h"
#include "os/dynamic_library.h"
#include "runtime/exceptions.h"

namespace dewar {

JVM_EXPORT void* JVM_LoadLibrary(const char* path, jboolean throws) {
  os::Library* library = os::open_library(path);
  if (library == nullptr && throws != JNI_FALSE) {
    const std::string reason = os::library_error();
    in_vm(env_of(*Thread::current()),
          [&](Thread& thread) { return raise(thread, exception::UnsatisfiedLink, "%s: %s", path, reason.c_str()); });
  }
  return library;
}

JVM_EXPORT void* JVM_LoadZipLibrary() { return os::open_library(jdk_library_path("zip").c_str()); }

JVM_EXPORT void JVM_UnloadLibrary(void* library) { os::close_library(static_cast<os::Library*>(library)); }

JVM_EXPORT void* JVM_FindLibraryEntry(void* library, const char* name) {
  return os::find_symbol(static_cast<os::Library*>(library), name);
}

JVM_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return is_supported_jni_version(version); }

JVM_EXPORT jboolean JVM_IsStaticallyLinked() { return JNI_FALSE; }

// Only Windows has another form of path.
JVM_EXPORT char* JVM_NativePath(char* path) { return path; }

// Unlike vsnprintf, this gives -1 if the text was cut short.
JVM_EXPORT int jio_vsnprintf(char* buffer, size_t capacity, const char* format, va_list arguments) {
  if (static_cast<std::ptrdiff_t>(capacity) <= 0) return -1;
  const int length = std::vsnprintf(buffer, capacity, format, arguments);
  return static_cast<size_t>(length) < capacity ? length : -1;
}

JVM_EXPORT int jio_snprintf(char* buffer, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vsnprintf(buffer, capacity, format, arguments);
  va_end(arguments);
  return length;
}

JVM_EXPORT int jio_vfprintf(FILE* stream, const char* format, va_list arguments) {
  const auto hook = options().vfprintf_hook;
  return hook != nullptr ? hook(stream, format, arguments) : std::vfprintf(stream, format, arguments);
}

JVM_EXPORT int jio_fprintf(FILE* stream, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vfprintf(stream, format, arguments);
  va_end(arguments);
  return length;
}

}  // namespace dewar
