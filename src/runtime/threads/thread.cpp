#include "runtime/threads/thread.h"

#include "runtime/root.h"
#include "runtime/threads/thread_list.h"

namespace dewar {
namespace {

// The other models may allocate on first use, which a signal handler must not.
[[gnu::tls_model("initial-exec")]] thread_local Thread* current_thread = nullptr;

}  // namespace

Thread* Thread::current() { return current_thread; }

void set_current_thread(Thread* thread) { current_thread = thread; }

void Thread::visit_roots(RootVisitor& visitor) {
  for (Ref<>* slot : {&pending_exception, &java_thread, &carrier_thread, &scoped_value_cache}) visitor.visit(*slot);
  for (RootBase* root = roots; root != nullptr; root = root->previous) visitor.visit(root->slot);
  for (Ref<>& locked : std::span(lock_stack.entries, lock_stack.count)) visitor.visit(locked);
  visit_stack_roots(*this, visitor);
}

}  // namespace dewar
