// -Xlog[:selections[:output[:decorators[:options]]]], and the older -Xloggc:FILE.
#pragma once

#include <optional>
#include <string>

namespace dewar {

// Nothing if the option is neither; else what to tell the user, which is empty for success. Dewar logs collections and
// class loading. Other tags select nothing.
std::optional<std::string> apply_log_option(std::string_view option);

}  // namespace dewar
