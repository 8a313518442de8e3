// The assertion options, as the class library asks for them.
#include "runtime/classes/assertions.h"

#include "api/jni/handles.h"
#include "api/jvm/object_arrays.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/loading.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

Result<void> describe_options(Thread& thread, Handle<> directives, std::span<const AssertionOption> options,
                              std::string_view names_field, std::string_view statuses_field) {
  const Class& type = directives->type();
  const Ref<> names =
      TRY(array_of(thread, *lib::String, options, [&](const auto& option) { return new_string(thread, option.name); }));
  directives->set(library_field(type, names_field, "[Ljava/lang/String;").offset, names);
  const Ref<Array> statuses =
      TRY(new_array(thread, primitive_array_class(BasicType::Boolean), static_cast<i32>(options.size())));
  for (size_t i = 0; i < options.size(); ++i) statuses.as<ArrayOf<bool>>()->put(i, options[i].enabled);
  directives->set(library_field(type, statuses_field, "[Z").offset, statuses);
  return {};
}

}  // namespace

JVM_EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv* env, jclass, jclass mirror) {
  return in_vm<jboolean>(env, [&](Thread&) { return desired_assertion_status(class_of(mirror)); });
}

JVM_EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv* env, jclass) {
  return in_vm<jobject>(env, [&](Thread& thread) -> Result<Ref<>> {
    const Class& type = *TRY(library_class(thread, "java/lang/AssertionStatusDirectives"));
    const Root directives(thread, TRY(new_instance(thread, type)));
    TRY(describe_options(thread, directives, class_assertion_options(), "classes", "classEnabled"));
    TRY(describe_options(thread, directives, package_assertion_options(), "packages", "packageEnabled"));
    directives->set(library_field(type, "deflt", "Z").offset, default_assertion_status());
    return directives.get();
  });
}

}  // namespace dewar
