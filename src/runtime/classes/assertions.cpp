#include "runtime/classes/assertions.h"

#include <ranges>

#include "classfile/names.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/options.h"

namespace dewar {
namespace {

[[clang::no_destroy]] std::vector<AssertionOption> class_options;
[[clang::no_destroy]] std::vector<AssertionOption> package_options;
bool user_default = false;
bool system_default = false;

const AssertionOption* last_option_for(std::span<const AssertionOption> options, std::string_view internal_name) {
  for (const AssertionOption& option : options | std::views::reverse) {
    if (option.name == with_dots(internal_name)) return &option;
  }
  return nullptr;
}

}  // namespace

void add_assertion_option(std::string_view target, bool enabled) {
  constexpr std::string_view kSubpackages = "...";
  if (target.empty()) {
    user_default = enabled;
  } else if (target.ends_with(kSubpackages)) {
    package_options.push_back({with_dots(target.substr(0, target.size() - kSubpackages.size())), enabled});
  } else {
    class_options.push_back({with_dots(target), enabled});
  }
}

void set_system_assertions(bool enabled) { system_default = enabled; }

std::span<const AssertionOption> class_assertion_options() { return class_options; }

std::span<const AssertionOption> package_assertion_options() { return package_options; }

bool default_assertion_status() { return user_default; }

// The most specific option decides. The unnamed package is no parent of the others.
bool desired_assertion_status(const Class& type) {
  if (type.definition == nullptr) return false;
  if (const AssertionOption* option = last_option_for(class_options, type.name->view())) return option->enabled;
  std::string_view package = type.package->name->view();
  do {
    if (const AssertionOption* option = last_option_for(package_options, package)) return option->enabled;
    package = package_part(package);
  } while (!package.empty());
  return type.loader->is_boot() ? system_default : user_default;
}

}  // namespace dewar
