// Initialisation, step by step as in JVMS 5.5. One lock serves as every class's LC, for it is held only to change
// state.
//
// Marking a class as failed needs neither heap nor Java stack, so waiters are released even if the initialiser ran out
// of those. The error that explains the failure is made later, by whoever next uses the class.
#include <condition_variable>

#include "object/class_definition.h"
#include "object/constant_pool.h"
#include "object/field_access.h"
#include "object/library.h"
#include "object/supertypes.h"
#include "runtime/call.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/native_stack.h"
#include "runtime/classes/origins.h"
#include "runtime/classes/resolution.h"
#include "runtime/strings.h"

namespace dewar {

// Not the exception itself, which could keep any number of objects alive.
struct InitializationFailure {
  const char* summary;
  const Ref<>* backtrace;
  i32 depth;
};

namespace {

std::mutex state_lock;
[[clang::no_destroy]] std::condition_variable state_changed;

// Steps 1 to 6. Returns the state that the class was in: Linked means that it is now this thread's to initialise.
ClassState claim(Thread& thread, Class& type) {
  for (;;) {
    {
      const std::lock_guard lock(state_lock);
      const ClassState state = type.state.load();
      if (state == ClassState::Linked) {
        type.initializing_thread = &thread;
        type.state = ClassState::BeingInitialized;
      }
      if (state != ClassState::BeingInitialized || type.initializing_thread == &thread) return state;
    }
    const SafeRegion safe(thread);
    std::unique_lock lock(state_lock);
    state_changed.wait(lock, [&] { return type.state != ClassState::BeingInitialized; });
  }
}

// Steps 10 and 12.
void release(Class& type, ClassState outcome) {
  const std::lock_guard lock(state_lock);
  type.state = outcome;
  type.initializing_thread = nullptr;
  state_changed.notify_all();
}

// The end of step 6.
Result<void> set_constant_fields(Thread& thread, Class& type) {
  for (const Field& field : type.fields) {
    const std::span<const u8> attribute =
        field.access.is_static() ? field.attribute("ConstantValue") : std::span<const u8>();
    if (attribute.empty()) continue;
    const u16 index = u16_at(attribute.data());
    const Slot value = field.type == BasicType::Reference ? TRY(intern_string(thread, type.pool->text_at(index)))
                                                          : TRY(resolve_constant(thread, *type.pool, index)).primitive;
    store_value(type.mirror(), field.offset, field.type, value);
  }
  return {};
}

// Step 7.
Result<void> initialize_supertypes(Thread& thread, const Class& type) {
  if (type.is_interface() || type.super == nullptr) return {};
  TRY(initialize(thread, *type.super));
  const auto is_due = [](const Class& interface) {
    return interface.definition->declares_default_methods && !interface.is_initialized();
  };
  if (type.interfaces.empty() || std::ranges::none_of(all_interfaces_of(type), is_due)) return {};
  for (Class* interface : superinterfaces_in_order(type, Order::SupertypesFirst)) {
    if (is_due(*interface)) TRY(initialize(thread, *interface));
  }
  return {};
}

// Step 9.
Result<void> run_initializer(Thread& thread, const Class& type) {
  static const NameAndType kInitializer{Symbol::intern("<clinit>"), Symbol::intern("()V")};
  if (Method* initializer = type.find_method(kInitializer.name, kInitializer.descriptor))
    TRY(call(thread, *initializer));
  return {};
}

std::string summarize(const Thread& thread, Ref<> throwable) {
  const std::string summary = "Exception " + describe_throwable(throwable);
  const Ref<> name = thread.java_thread ? lib::Thread_name.get(thread.java_thread) : nullptr;
  return name ? summary + " [in thread \"" + to_utf8(name) + "\"]" : summary;
}

Thrown fail(Thread& thread, Class& type) {
  const Ref<> throwable = thread.pending_exception;
  MetadataArena& arena = type.owner->metadata;
  type.definition->initialization_failure = arena.make<InitializationFailure>(
      arena.copy_text(summarize(thread, throwable)), type.owner->keep(lib::Throwable_backtrace.get(throwable)),
      lib::Throwable_depth.get(throwable));
  release(type, ClassState::Failed);
  return {};
}

// Step 5.
Thrown raise_earlier_failure(Thread& thread, const Class& type) {
  const InitializationFailure& failure = *type.definition->initialization_failure;
  static_cast<void>(raise(thread, exception::ExceptionInInitializer, "%s", failure.summary));
  Root cause(thread, take_exception(thread));
  if (cause->type().name->view() == exception::ExceptionInInitializer.name) {
    lib::Throwable_backtrace.set(cause.get(), *failure.backtrace);
    lib::Throwable_depth.set(cause.get(), failure.depth);
  } else {
    cause.set(nullptr);
  }
  return raise_with_cause(thread, exception::NoClassDefFound,
                          ("Could not initialize class " + type.external_name()).c_str(), cause);
}

// Step 11.
Thrown wrap_unless_error(Thread& thread) {
  if (thread.pending_exception->type().is_subtype_of(*lib::Error)) return {};
  const Root cause(thread, take_exception(thread));
  return raise_with_cause(thread, exception::ExceptionInInitializer, nullptr, cause);
}

}  // namespace

Result<void> initialize_slowly(Thread& thread, Class& type) {
  TRY(check_native_stack(thread));
  TRY(link_class(thread, type));
  const ClassState found = claim(thread, type);
  if (found == ClassState::Failed) return raise_earlier_failure(thread, type);
  if (found != ClassState::Linked) return {};

  if (!set_constant_fields(thread, type).ok() || !initialize_supertypes(thread, type).ok()) return fail(thread, type);
  if (!run_initializer(thread, type).ok()) {
    static_cast<void>(fail(thread, type));
    return wrap_unless_error(thread);
  }
  release(type, ClassState::Initialized);
  return {};
}

}  // namespace dewar
