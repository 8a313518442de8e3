#include "verifier/reporter.h"

#include "base/text.h"
#include "classfile/bytecodes.h"

namespace dewar::verifier {
namespace {

std::string_view mnemonic_at(std::span<const u8> bytecode, u32 bci) {
  if (bci >= bytecode.size() || bytecode[bci] >= kBytecodeCount) return "<invalid>";
  std::string_view name = name_of(static_cast<Bytecode>(bytecode[bci]));
  if (name.ends_with('_')) name.remove_suffix(1);
  return name;
}

}  // namespace

Thrown Reporter::reject(const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  rejection_ = {Rejection::Kind::Unverifiable, format_list(pattern, arguments)};
  va_end(arguments);
  rejection_.message += format("\nException Details:\n  Location:\n    %s @%u: %s\n", method_name().c_str(), bci,
                               std::string(mnemonic_at(bytecode, bci)).c_str());
  return {};
}

Thrown Reporter::reject_format(const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  rejection_ = {Rejection::Kind::Malformed, format_list(pattern, arguments) + " in method " + method_name()};
  va_end(arguments);
  return {};
}

Thrown Reporter::because(Thrown rejected, std::string_view reason) {
  rejection_.message.append("  Reason:\n    ").append(reason).append("\n");
  return rejected;
}

Thrown Reporter::because_mismatch(Thrown rejected, Type found, Type wanted) {
  return because(rejected, "Type " + types_.describe(found) + " is not assignable to " + types_.describe(wanted));
}

}  // namespace dewar::verifier
