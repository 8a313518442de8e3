// Resolution happens once (JVMS 5.4.3): the first thread to finish decides for all, and a LinkageError is final.
#pragma once

#include "object/class.h"
#include "object/constant_pool.h"
#include "runtime/root.h"

namespace dewar {

using Outcome = ConstantPool::Resolution;

namespace outcome_detail {

// An outcome that points here is a failure, whose error is kept aside.
inline char failed;

Thrown raise_again(Thread& thread, const Outcome& outcome);
// `value` is null if an exception is pending.
Result<void*> settle(Thread& thread, Outcome& outcome, MetadataOwner& owner, void* value);

}  // namespace outcome_detail

// Null unless it has succeeded.
template <typename T>
T* successful_outcome(const Outcome& outcome) {
  void* value = outcome.load(std::memory_order_acquire);
  return value != &outcome_detail::failed ? static_cast<T*>(value) : nullptr;
}

// `resolve` returns a Result<T*>, never null. `user` is the class that the outcome belongs to.
template <typename T, typename Resolve>
Result<T*> resolve_once(Thread& thread, Outcome& outcome, const Class& user, Resolve resolve) {
  void* known = outcome.load(std::memory_order_acquire);
  if (known == &outcome_detail::failed) return outcome_detail::raise_again(thread, outcome);
  if (known != nullptr) return static_cast<T*>(known);
  const Result<T*> result = resolve();
  return static_cast<T*>(
      TRY(outcome_detail::settle(thread, outcome, *user.owner, result.ok() ? result.value() : nullptr)));
}

}  // namespace dewar
