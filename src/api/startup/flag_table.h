// The flags of base/flags.def, by name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>

#include "base/flags.h"

namespace dewar {

struct Flag {
  // False if the text is no value of the flag's type. A Boolean's are "true" and "false".
  [[nodiscard]] bool set(std::string_view text) const;
  std::string value_text() const;
  // By an option, rather than by default or by the VM's choice.
  bool is_given() const;
  bool is_boolean() const { return std::holds_alternative<flags::Boolean*>(variable); }

  const char* name;
  const char* description;
  std::variant<flags::Boolean*, flags::Integer*, flags::Size*, flags::Real*, flags::Text*> variable;
  bool (*has_default_value)();
  bool is_fixed = false;
};

std::span<const Flag> all_flags();
// Called once the options are parsed, before the VM chooses values of its own.
void note_given_flags();
// In HotSpot's columns.
void print_flags();
// Null if there is none.
const Flag* find_flag(std::string_view name);

// Decimal or hexadecimal digits, and perhaps one of the suffixes k, m, g and t in either case.
std::optional<u64> parse_size(std::string_view text);

}  // namespace dewar
