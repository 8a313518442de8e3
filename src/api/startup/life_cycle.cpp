#include "api/startup/life_cycle.h"

#include <cstdlib>

#include "api/jni/environment.h"
#include "api/jni/native_methods.h"
#include "api/startup/flag_table.h"
#include "api/startup/options.h"
#include "api/startup/signal_dispatcher.h"
#include "diagnostics/crash_report.h"
#include "diagnostics/thread_dump.h"
#include "gc/heap.h"
#include "os/memory.h"
#include "os/process.h"
#include "runtime/call.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"
#include "runtime/threads/lifecycle.h"

namespace dewar {
namespace {

constexpr const char* kVersion = "0.1.0";

// This library is HOME/lib/server/libjvm.so.
std::string find_java_home() {
  std::string path = os::real_path(os::locate_code(reinterpret_cast<const void*>(&find_java_home)).library_path);
  for (int level = 0; level < 3; ++level) path.resize(std::min(path.rfind('/'), path.size()));
  return path;
}

const std::string& java_home() {
  [[clang::no_destroy]] static const std::string home = find_java_home();
  return home;
}

[[noreturn]] void exit_process(int status) {
  std::fflush(nullptr);
  if (options().exit_hook != nullptr) options().exit_hook(status);
  std::exit(status);
}

// With HotSpot's words, on the stream that it uses.
void require(const std::string& error) {
  if (error.empty()) return;
  std::printf("Error occurred during initialization of VM\n%s\n", error.c_str());
  exit_process(EXIT_FAILURE);
}

const char* execution_mode() {
  if (!flags::UseCompiler) return "interpreted mode";
  return flags::CompileEagerly ? "compiled mode" : "mixed mode";
}

// Those that the class library expects of the VM. It adds the platform's itself.
void add_system_properties() {
  auto& properties = options().properties;
  properties.try_emplace("java.home", java_home());
  properties.try_emplace("java.class.path", "");
  properties.try_emplace("java.library.path", os::library_search_path());
  properties.try_emplace("sun.boot.library.path", java_home() + "/lib");
  properties["java.vm.specification.name"] = "Java Virtual Machine Specification";
  properties["java.vm.specification.vendor"] = "Oracle Corporation";
  properties["java.vm.specification.version"] = "25";
  properties["java.vm.name"] = "Dewar 64-Bit Server VM";
  properties["java.vm.vendor"] = "The Dewar Project";
  properties["java.vm.version"] = kVersion;
  properties["java.vm.info"] = execution_mode();
  properties["jdk.debug"] = "release";
  if (flags::UseCompiler) properties["sun.management.compiler"] = "Dewar 64-Bit Compiler";
  if (flags::MaxDirectMemorySize != 0)
    properties["sun.nio.MaxDirectMemorySize"] = std::to_string(flags::MaxDirectMemorySize);
  if (!options().boot_append_path.empty()) properties["jdk.boot.class.path.append"] = options().boot_append_path;
}

std::string open_java_library() {
  java_library = os::open_library(jdk_library_path("java").c_str());
  return java_library != nullptr ? "" : std::string("Unable to load native library: ") + os::library_error();
}

// The class's initialiser writes placeholders, which the VM then replaces.
Result<void> initialize_unsafe_constants(Thread& thread) {
  TRY(initialize(thread, *lib::UnsafeConstants));
  const Ref<> statics = lib::UnsafeConstants->mirror();
  lib::UnsafeConstants_ADDRESS_SIZE0.set(statics, sizeof(void*));
  lib::UnsafeConstants_PAGE_SIZE.set(statics, static_cast<i32>(os::page_size()));
  lib::UnsafeConstants_UNALIGNED_ACCESS.set(statics, true);
  return {};
}

Result<void> start_class_library(Thread& thread) {
  TRY(initialize_unsafe_constants(thread));
  for (Class* type : {lib::String, lib::System, lib::Class}) TRY(initialize(thread, *type));
  TRY(bind_main_thread(thread));
  TRY(prepare_resource_errors(thread));
  // The VM makes instances of the first two, and the initialisers of the last two share secrets that initPhase1 uses.
  for (Class* type : {lib::Module, lib::ReflectMethod, lib::Finalizer}) TRY(initialize(thread, *type));

  TRY(call(thread, *lib::System_initPhase1));
  start_signal_dispatcher();
  TRY(initialize(thread, *lib::MethodHandleNatives));  // Tells reflection that it may use method handles.
  // The module system has printed its own complaint.
  if (TRY(call(thread, *lib::System_initPhase2, {false, false})).as<i32>() != JNI_OK) exit_process(EXIT_FAILURE);
  TRY(call(thread, *lib::System_initPhase3));
  return {};
}

// The library may be too far from ready to print a stack trace itself.
std::string describe_failure(Ref<> throwable) {
  std::string text;
  for (Ref<> previous; throwable && throwable != previous;
       previous = std::exchange(throwable, lib::Throwable_cause.get(throwable))) {
    text += previous ? "Caused by: " : "";
    text += format_throwable(throwable);
  }
  return text;
}

void stop_running(Thread& thread) {
  if (flags::PrintCompilerStatistics) print_compiler_statistics();
  halt_other_threads(thread);
}

}  // namespace

std::string jdk_library_path(std::string_view name) { return java_home() + "/lib/" + os::library_file_name(name); }

Thread& start_vm() {
  install_crash_reporter(options().abort_hook);
  add_system_properties();
  require(create_heap());
  if (flags::PrintFlagsFinal) print_flags();
  require(open_java_library());
  create_execution_engine();
  create_jni();

  Thread& thread = attach_current_thread();
  require(bootstrap_classes(thread, java_home(), options().boot_append_path));
  start_compiler(thread);
  if (!start_class_library(thread).ok()) require(describe_failure(take_exception(thread)));
  return thread;
}

void finish_vm(Thread& thread) {
  wait_for_non_daemon_threads(thread);
  // Adding a hook loads this class, so most programs are spared it.
  if (Class* shutdown = find_loaded_class(boot_loader(), Symbol::intern("java/lang/Shutdown"))) {
    if (!initialize(thread, *shutdown).ok() || !call(thread, library_method(*shutdown, "shutdown", "()V")).ok())
      describe_exception(thread);
  }
  stop_running(thread);
}

void halt_vm(Thread& thread, int status) {
  stop_running(thread);
  const SafeRegion safe(thread);  // A library's exit handler may call JNI.
  exit_process(status);
}

}  // namespace dewar
