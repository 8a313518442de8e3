// Making strings.
#pragma once

#include <cstdarg>
#include <string>

namespace dewar {

[[gnu::format(printf, 1, 2)]] std::string format(const char* pattern, ...);
[[gnu::format(printf, 1, 0)]] std::string format_list(const char* pattern, va_list arguments);

std::string replace_all(std::string text, std::string_view mark, std::string_view replacement);

}  // namespace dewar
