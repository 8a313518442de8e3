// The -XX flags, for HotSpotDiagnosticMXBean. None can be changed while the VM runs.
#include "api/jvm/object_arrays.h"
#include "api/management/interface.h"
#include "api/startup/flag_table.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar::management {
namespace {

template <typename T>
Result<void> report_value(Thread& thread, FlagReport& report, T value) {
  if constexpr (std::is_same_v<T, flags::Boolean>) {
    report.type = FlagReport::Type::Boolean;
    report.value.z = value;
  } else if constexpr (std::is_same_v<T, flags::Real>) {
    report.type = FlagReport::Type::Real;
    report.value.d = value;
  } else if constexpr (std::is_same_v<T, flags::Text>) {
    report.type = FlagReport::Type::Text;
    report.value.l = new_local(thread, TRY(new_string(thread, value)));
  } else {
    report.type = FlagReport::Type::Integer;
    report.value.j = static_cast<jlong>(value);
  }
  return {};
}

Result<void> report_flag(Thread& thread, FlagReport& report, const Flag& flag) {
  report.name = static_cast<jstring>(new_local(thread, TRY(new_string(thread, flag.name))));
  report.is_external = true;
  using enum FlagReport::Origin;
  report.origin = flag.is_given() ? CommandLine : flag.has_default_value() ? Default : Ergonomic;
  return std::visit([&](auto* variable) { return report_value(thread, report, *variable); }, flag.variable);
}

}  // namespace

jlong flag_count() { return std::ssize(all_flags()); }

jobjectArray flag_names(JNIEnv* env) {
  return in_vm<jobjectArray>(env, [](Thread& thread) {
    return array_of(thread, *lib::String, all_flags(), [&](const Flag& flag) { return new_string(thread, flag.name); });
  });
}

// Null `names` asks for them all. The report for an unknown name is left empty, and is not counted.
jint report_flags(JNIEnv* env, jobjectArray names, FlagReport* reports, jint count) {
  return in_vm<jint>(env, [&](Thread& thread) -> Result<jint> {
    const Handle<ObjectArray> wanted = handle_of<ObjectArray>(names);
    jint found = 0;
    for (jint index = 0; index < std::min<jint>(count, wanted ? wanted->length : flag_count()); index++) {
      if (wanted && !wanted->at(index)) return raise(thread, exception::NullPointer, "flag name is null.");
      const Flag* flag = wanted ? find_flag(to_utf8(wanted->at(index))) : &all_flags()[index];
      if (flag == nullptr) continue;
      TRY(report_flag(thread, reports[index], *flag));
      found++;
    }
    return found;
  });
}

}  // namespace dewar::management
