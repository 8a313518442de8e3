// Which classes have assertions enabled, by the options in options.h.
#pragma once

#include <span>
#include <string>

namespace dewar {

class Class;

struct AssertionOption {
  std::string name;  // With dots.
  bool enabled;
};

// In the order given, so that a later one wins.
std::span<const AssertionOption> class_assertion_options();
std::span<const AssertionOption> package_assertion_options();
// For classes that no option names, other than those of the boot loader.
bool default_assertion_status();

bool desired_assertion_status(const Class& type);

}  // namespace dewar
