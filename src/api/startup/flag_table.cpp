#include "api/startup/flag_table.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "base/text.h"

namespace dewar {
namespace {

template <typename T>
bool is_same(T value, T other) {
  if constexpr (std::is_same_v<T, flags::Text>) return std::strcmp(value, other) == 0;
  return value == other;
}

template <typename T, T Value>
T fixed_value = Value;

constexpr Flag kFlags[] = {
#define FIXED_FLAG(type, name, value, description) \
  {#name, description, &fixed_value<flags::type, value>, [] { return true; }, true},
#define FLAG(type, name, initial, description) \
  {#name, description, &flags::name, [] { return is_same<flags::type>(flags::name, initial); }},
#include "base/flags.def"
#undef FLAG
#undef FIXED_FLAG
};

[[clang::no_destroy]] std::vector<std::string_view> given_flags;

bool parse(std::string_view text, flags::Boolean& value) {
  value = text == "true";
  return value || text == "false";
}

bool parse(std::string_view text, flags::Size& value) {
  const std::optional<u64> size = parse_size(text);
  value = size.value_or(0);
  return size.has_value();
}

bool parse(std::string_view text, flags::Integer& value) {
  const bool is_negative = text.starts_with('-');
  const std::optional<u64> magnitude = parse_size(text.substr(is_negative ? 1 : 0));
  if (!magnitude || *magnitude > INT64_MAX) return false;
  value = static_cast<i64>(*magnitude) * (is_negative ? -1 : 1);
  return true;
}

bool parse(std::string_view text, flags::Real& value) {
  const std::string terminated(text);
  char* end = nullptr;
  value = std::strtod(terminated.c_str(), &end);
  return !text.empty() && *end == '\0' && std::isfinite(value);
}

bool parse(std::string_view text, flags::Text& value) {
  value = strndup(text.data(), text.size());
  return true;
}

std::string to_text(flags::Boolean value) { return value ? "true" : "false"; }
std::string to_text(flags::Real value) { return format("%f", value); }
std::string to_text(flags::Text value) { return value; }
std::string to_text(std::integral auto value) { return std::to_string(value); }

}  // namespace

void note_given_flags() {
  for (const Flag& flag : kFlags)
    if (!flag.has_default_value()) given_flags.emplace_back(flag.name);
}

bool Flag::is_given() const { return std::ranges::count(given_flags, name) != 0; }

bool Flag::set(std::string_view text) const {
  const auto set_if_valid = [&](auto* destination) {
    auto value = *destination;
    const bool is_valid = parse(text, value);
    if (is_valid && !is_fixed) *destination = value;
    return is_valid;
  };
  return std::visit(set_if_valid, variable);
}

std::string Flag::value_text() const {
  return std::visit([](auto* value) { return to_text(*value); }, variable);
}

std::span<const Flag> all_flags() { return kFlags; }

void print_flags() {
  constexpr const char* kTypeNames[] = {"bool", "intx", "size_t", "double", "ccstr"};
  std::vector<Flag> sorted(std::begin(kFlags), std::end(kFlags));
  std::ranges::sort(sorted, {}, [](const Flag& flag) { return std::string_view(flag.name); });
  std::printf("[Global flags]\n");
  for (const Flag& flag : sorted) {
    const char* origin = flag.is_given() ? "command line" : flag.has_default_value() ? "default" : "ergonomic";
    std::printf("%9s %-40s = %-30s %20s {%s}\n", kTypeNames[flag.variable.index()], flag.name,
                flag.value_text().c_str(), "{product}", origin);
  }
  std::fflush(stdout);
}

const Flag* find_flag(std::string_view name) {
  const Flag* flag = std::ranges::find(kFlags, name, &Flag::name);
  return flag != std::end(kFlags) ? flag : nullptr;
}

std::optional<u64> parse_size(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  u64 number = 0;
  const auto [rest, error] =
      std::from_chars(text.begin() + (is_hexadecimal ? 2 : 0), text.end(), number, is_hexadecimal ? 16 : 10);
  if (error != std::errc() || text.end() - rest > 1) return std::nullopt;
  if (rest == text.end()) return number;
  const size_t unit = std::string_view("kmgt").find(static_cast<char>(std::tolower(static_cast<u8>(*rest))));
  if (unit == std::string_view::npos || __builtin_mul_overflow(number, kKiB << (10 * unit), &number))
    return std::nullopt;
  return number;
}

}  // namespace dewar
