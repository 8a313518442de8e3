#include "api/builtins.h"

#include <vector>

#include "object/class.h"
#include "runtime/classes/loading.h"

namespace dewar {
namespace {

struct BuiltinGroup {
  std::string_view class_name;
  std::vector<Builtin> builtins;
};

// Searched once for each native method that runs, which is cheaper than indexing it at every start.
std::vector<BuiltinGroup>& groups() {
  [[clang::no_destroy]] static std::vector<BuiltinGroup> all;
  return all;
}

bool matches(const Builtin& builtin, const Method& method) {
  return builtin.name == method.name->view() &&
         (builtin.descriptor == nullptr || builtin.descriptor == method.descriptor->view());
}

}  // namespace

Builtins::Builtins(const char* class_name, std::initializer_list<Builtin> builtins) {
  groups().push_back({class_name, builtins});
}

const Builtin* find_builtin(const Method& method) {
  if (method.holder->loader != &boot_loader()) return nullptr;
  for (const BuiltinGroup& group : groups()) {
    if (group.class_name != method.holder->name->view()) continue;
    for (const Builtin& builtin : group.builtins)
      if (matches(builtin, method)) return &builtin;
  }
  return nullptr;
}

}  // namespace dewar
