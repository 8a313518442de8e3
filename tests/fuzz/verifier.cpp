// Any well-formed class file gets a verdict, and accepted code keeps the promises that the interpreter relies on.
#include "verifier/verifier.h"

#include <algorithm>

#include "base/check.h"
#include "classfile/bytecodes.h"

namespace dewar {
namespace {

// Mostly says yes, so that checking goes on. A name's last character picks the other answers, so mutation finds them.
class Lenient final : public verifier::Hierarchy {
 public:
  Result<bool> is_interface(std::string_view name) override {
    DEWAR_CHECK(!name.starts_with('['));
    if (name.ends_with('?')) return Thrown{};
    return name.ends_with('e');
  }
  Result<bool> is_subclass(std::string_view name, std::string_view /*ancestor*/) override {
    return !name.ends_with('!');
  }
  Result<bool> is_protected_elsewhere(const verifier::MemberName& member) override {
    return member.name.ends_with('t');
  }
};

void check_promises(const CodeAttribute& code) {
  std::vector<u32> starts;
  std::vector<u32> targets;
  for (const HandlerRow handler : code.handlers) targets.push_back(handler.handler_bci);
  for (u32 bci = 0; bci < code.bytecode.size();) {
    const Instruction instruction(code.bytecode, bci);
    starts.push_back(bci);
    if (instruction.is_load() || instruction.is_store())
      DEWAR_CHECK(instruction.local() + slot_count(instruction.local_type()) <= code.max_locals);
    if (instruction.falls_through()) targets.push_back(instruction.next_bci());
    if (instruction.is_goto() || instruction.is_conditional_branch()) targets.push_back(instruction.branch_target());
    if (instruction.is_switch()) {
      targets.push_back(instruction.default_target());
      for (u32 index = 0; index < instruction.case_count(); ++index) targets.push_back(instruction.case_target(index));
    }
    bci = instruction.next_bci();
  }
  for (const u32 target : targets) DEWAR_CHECK(std::ranges::binary_search(starts, target));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const u8* data, size_t size) {
  constexpr int kNotForTheCorpus = -1;
  const auto file = parse_class_file({data, size}, "Fuzzed");
  if (!file || !check_format(*file, "Fuzzed")) return kNotForTheCorpus;
  Lenient hierarchy;
  const bool is_hidden = size % 2 == 0;
  if (!verifier::verify(*file, is_hidden, hierarchy)) return 0;
  for (const MemberInfo& method : file->methods) {
    const std::span<const u8> code = Attributes(method.attributes).find(file->constants(), "Code");
    if (!code.empty()) check_promises(CodeAttribute(code));
  }
  return 0;
}

}  // namespace dewar
