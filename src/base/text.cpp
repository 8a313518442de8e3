#include "base/text.h"

#include <cstdio>

namespace dewar {

std::string format_list(const char* pattern, va_list arguments) {
  va_list for_length;
  va_copy(for_length, arguments);
  std::string text(std::vsnprintf(nullptr, 0, pattern, for_length), '\0');
  va_end(for_length);
  std::vsnprintf(text.data(), text.size() + 1, pattern, arguments);
  return text;
}

std::string format(const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  std::string text = format_list(pattern, arguments);
  va_end(arguments);
  return text;
}

std::string replace_all(std::string text, std::string_view mark, std::string_view replacement) {
  for (size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + replacement.size()))
    text.replace(at, mark.size(), replacement);
  return text;
}

}  // namespace dewar
