#include "runtime/classes/outcome.h"

#include "object/library.h"
#include "runtime/classes/class_loader.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar::outcome_detail {
namespace {

std::mutex errors_lock;
[[clang::no_destroy]] std::unordered_map<const Outcome*, const Ref<>*> errors;

// Returns what the outcome was: null if this has settled it.
void* record_failure(Outcome& outcome, const Ref<>* error) {
  const std::lock_guard lock(errors_lock);
  void* earlier = nullptr;
  if (outcome.compare_exchange_strong(earlier, &failed)) errors.insert_or_assign(&outcome, error);
  return earlier;
}

Ref<> error_of(const Outcome& outcome) {
  const std::lock_guard lock(errors_lock);
  return *errors.find(&outcome)->second;
}

}  // namespace

// A copy has the stack trace of this attempt. Only the JDK's errors are known to be that simple to copy.
Thrown raise_again(Thread& thread, const Outcome& outcome) {
  const Ref<> error = error_of(outcome);
  if (!error->type().loader->is_boot()) return rethrow(thread, error);
  const Ref<> message = lib::Throwable_detailMessage.get(error);
  const Ref<> cause = lib::Throwable_cause.get(error);
  const Root real_cause(thread, cause == error ? nullptr : cause);
  return raise_with_cause(thread, {error->type().name->c_str()}, message ? to_utf8(message).c_str() : nullptr,
                          real_cause);
}

Result<void*> settle(Thread& thread, Outcome& outcome, MetadataOwner& owner, void* value) {
  void* earlier = nullptr;
  if (value != nullptr) {
    if (outcome.compare_exchange_strong(earlier, value)) return value;
  } else {
    if (!thread.pending_exception->type().is_subtype_of(*lib::LinkageError)) return Thrown{};
    earlier = record_failure(outcome, owner.keep(thread.pending_exception));
    if (earlier == nullptr) return Thrown{};
    take_exception(thread);
  }
  if (earlier == &failed) return raise_again(thread, outcome);
  return earlier;
}

}  // namespace dewar::outcome_detail
