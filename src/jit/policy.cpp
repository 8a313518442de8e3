#include "jit/policy.h"

#include <limits>

#include "runtime/call.h"

namespace dewar {
namespace jit {

i32 initial_heat_budget(const MethodBody&) { return std::numeric_limits<i32>::max(); }

bool on_hot_method(Thread&, MethodBody& body) {
  body.heat_budget = initial_heat_budget(body);
  return false;
}

Method* on_hot_loop(Thread&, MethodBody& body, u32, u32) {
  body.heat_budget = initial_heat_budget(body);
  return nullptr;
}

void on_trap(InstalledCode&, MethodBody&, i32, Trap) {}

}  // namespace jit

void start_compiler(Thread&) {}
void print_compiler_statistics() {}

}  // namespace dewar
