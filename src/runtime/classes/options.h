// The command-line options that concern classes. The option parser calls these in order, before bootstrap_classes.
#pragma once

#include <string_view>

namespace dewar {

// -ea and -da. `target` is what follows the colon: a class, "package...", or "..."; empty if there is no colon.
void add_assertion_option(std::string_view target, bool enabled);
// -esa and -dsa.
void set_system_assertions(bool enabled);

// --patch-module=`module`=`path`, where `path` lists folders and jars. The class library must be told as well.
void add_module_patch(std::string_view module, std::string_view path);

// --finalization
inline bool is_finalization_enabled = true;

}  // namespace dewar
