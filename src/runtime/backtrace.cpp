#include "runtime/backtrace.h"

#include <algorithm>

#include "base/flags.h"
#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/classes/loading.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

constexpr i32 kNativeLineNumber = -2;
constexpr size_t kTypicalDepth = 96;
constexpr size_t kReservedMirrors = 31;

// `skip` is asked about each frame until it first says no.
template <typename Skip>
Backtrace capture(FrameRange range, size_t limit, Skip skip) {
  struct {
    Backtrace frames;
    size_t limit;
    bool is_skipping;
  } state{{}, limit, true};
  state.frames.reserve(kTypicalDepth);
  // With two captures, std::function does not allocate.
  walk_java_frames(range, [&state, &skip](const JavaFrame& frame) {
    state.is_skipping = state.is_skipping && skip(frame.method());
    if (!state.is_skipping && !is_hidden_frame(frame.method()))
      state.frames.push_back({frame.body, static_cast<u16>(frame.bci)});
    return state.frames.size() < state.limit;
  });
  return std::move(state.frames);
}

size_t depth_limit() { return flags::MaxJavaStackTraceDepth > 0 ? flags::MaxJavaStackTraceDepth : SIZE_MAX; }

// One for each mortal owner. The frames are cut short where there would be more than `limit`.
std::vector<const Class*> mortal_classes_of(Backtrace& frames, size_t limit = SIZE_MAX) {
  std::vector<const Class*> classes;
  for (size_t index = 0; index < frames.size(); ++index) {
    const Class* holder = frames[index].body->method->holder;
    if (holder->owner_in_use == nullptr || std::ranges::count(classes, holder->owner, &Class::owner) != 0) continue;
    classes.size() < limit ? classes.push_back(holder) : frames.resize(index);
  }
  return classes;
}

Result<void> make_backtrace(Thread& thread, Handle<> throwable, size_t frame_count, size_t mirror_count) {
  const auto size = static_cast<i32>(frame_count * sizeof(BacktraceFrame));
  const Root<> bytes(thread, TRY(new_array(thread, primitive_array_class(BasicType::Byte), size)));
  Ref<> backtrace = bytes.get();
  if (mirror_count > 0) {
    backtrace = TRY(new_object_array(thread, *lib::Object, static_cast<i32>(1 + mirror_count)));
    backtrace.as<ObjectArray>()->put(0, bytes.get());
  }
  lib::Throwable_backtrace.set(throwable.get(), backtrace);
  return {};
}

void store_frames(Ref<> throwable, std::span<const BacktraceFrame> frames, std::span<const Class* const> classes) {
  const Ref<> backtrace = lib::Throwable_backtrace.get(throwable);
  std::ranges::copy(frames, frames_of(backtrace).begin());
  for (size_t index = 0; index < classes.size(); ++index)
    backtrace.as<ObjectArray>()->put(1 + index, classes[index]->mirror());
  lib::Throwable_depth.set(throwable, static_cast<i32>(frames.size()));
}

Result<void> set_name(Thread& thread, Handle<> element, LibraryField<Ref<>> field, const Symbol* name) {
  if (name == nullptr) return {};
  const Ref<> string = TRY(intern_string(thread, name->view()));
  field.set(element.get(), string);
  return {};
}

Result<Ref<>> name_of(Thread& thread, const Class& type) {
  if (const Ref<> cached = lib::Class_name.get(type.mirror())) return cached;
  const Ref<> name = TRY(intern_string(thread, type.external_name()));
  lib::Class_name.set(type.mirror(), name, std::memory_order_release);
  return name;
}

}  // namespace

bool is_hidden_frame(const Method& method) { return method.hints.has(Hints::kHidden) && !flags::ShowHiddenFrames; }

void Backtrace::pin_classes() {
  for (const Class* type : mortal_classes_of(*this)) pins.emplace_back(*type->owner);
}

Backtrace capture_backtrace(FrameRange range) {
  Backtrace frames = capture(range, depth_limit(), [](const Method&) { return false; });
  frames.pin_classes();
  return frames;
}

Result<void> fill_in_stack_trace(Thread& thread, Handle<> throwable) {
  const Class& type = throwable->type();
  bool in_constructors = false;
  bool is_origin_hidden = false;
  Backtrace frames = capture(stack_of(thread), depth_limit(), [&](const Method& method) {
    is_origin_hidden = is_hidden_frame(method);
    if (!type.is_subtype_of(*method.holder)) return false;
    if (!in_constructors && method.name->view() == "fillInStackTrace") return true;
    in_constructors = true;
    return method.is_constructor();
  });
  const std::vector<const Class*> classes = mortal_classes_of(frames);
  // One spare frame, which stays zero, records a hidden origin.
  TRY(make_backtrace(thread, throwable, frames.size() + (is_origin_hidden ? 1 : 0), classes.size()));
  store_frames(throwable.get(), frames, classes);
  return {};
}

Result<void> reserve_stack_trace(Thread& thread, Handle<> throwable, size_t capacity) {
  return make_backtrace(thread, throwable, capacity, kReservedMirrors);
}

void fill_in_reserved_stack_trace(Thread& thread, Ref<> throwable) {
  const size_t capacity = frames_of(lib::Throwable_backtrace.get(throwable)).size();
  Backtrace frames = capture(stack_of(thread), std::min(capacity, depth_limit()), [](const Method&) { return false; });
  const std::vector<const Class*> classes = mortal_classes_of(frames, kReservedMirrors);
  store_frames(throwable, frames, classes);
}

std::span<BacktraceFrame> frames_of(Ref<> backtrace) {
  if (backtrace->type().kind == ClassKind::ObjectArray) backtrace = backtrace.as<ObjectArray>()->at(0);
  const Ref<ByteArray> bytes = backtrace.as<ByteArray>();
  return {reinterpret_cast<BacktraceFrame*>(bytes->data()), bytes->length / sizeof(BacktraceFrame)};
}

std::optional<BacktraceFrame> origin_of(Ref<> throwable) {
  const Ref<> backtrace = lib::Throwable_backtrace.get(throwable);
  const std::span<const BacktraceFrame> frames = backtrace ? frames_of(backtrace) : std::span<BacktraceFrame>();
  if (frames.empty() || frames.back().body == nullptr) return std::nullopt;
  return frames.front();
}

Result<void> describe_frame(Thread& thread, BacktraceFrame frame, Handle<> element) {
  const Method& method = *frame.body->method;
  const Class& holder = *method.holder;
  const Ref<> class_name = TRY(name_of(thread, holder));
  lib::StackTraceElement_declaringClass.set(element.get(), class_name);
  lib::StackTraceElement_declaringClassObject.set(element.get(), holder.mirror());
  if (const Ref<> loader = java_loader_of(holder))
    lib::StackTraceElement_classLoaderName.set(element.get(), lib::ClassLoader_name.get(loader));
  const i32 line = method.access.is_native() ? kNativeLineNumber : frame.body->line_number_at(frame.bci);
  lib::StackTraceElement_lineNumber.set(element.get(), line);
  TRY(set_name(thread, element, lib::StackTraceElement_methodName, method.name));
  TRY(set_name(thread, element, lib::StackTraceElement_fileName, source_file_of(holder)));
  TRY(set_name(thread, element, lib::StackTraceElement_moduleName, module_name_of(holder)));
  return set_name(thread, element, lib::StackTraceElement_moduleVersion, module_version_of(holder));
}

Result<Ref<ObjectArray>> new_stack_trace(Thread& thread, std::span<const BacktraceFrame> frames) {
  TRY(initialize(thread, *lib::StackTraceElement));
  const Root trace(thread, TRY(new_object_array(thread, *lib::StackTraceElement, static_cast<i32>(frames.size()))));
  for (size_t i = 0; i < frames.size(); ++i) {
    const Root element(thread, TRY(new_instance(thread, *lib::StackTraceElement)));
    TRY(describe_frame(thread, frames[i], element));
    trace->put(i, element.get());
  }
  return trace.get();
}

}  // namespace dewar
