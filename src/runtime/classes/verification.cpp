#include "runtime/classes/verification.h"

#include "base/flags.h"
#include "object/class_definition.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/resolution.h"
#include "runtime/exceptions.h"
#include "verifier/verifier.h"

namespace dewar {
namespace {

// Answers with the classes that the subject's loader gives.
class LoadedHierarchy final : public verifier::Hierarchy {
 public:
  LoadedHierarchy(Thread& thread, Class& subject) : thread_(thread), subject_(subject) {}

  Result<bool> is_interface(std::string_view name) override { return TRY(load(name))->is_interface(); }

  Result<bool> is_subclass(std::string_view name, std::string_view ancestor) override {
    const Class& wanted = *TRY(load(ancestor));
    return TRY(load(name))->is_subtype_of(wanted);
  }

  Result<bool> is_protected_elsewhere(const verifier::MemberName& member) override {
    const Class* super = subject_.super;
    while (super != nullptr && super->name->view() != member.holder) super = super->super;
    if (super == nullptr) return false;
    const Class& holder = *TRY(load(member.holder));
    // Every declared member's name and descriptor are interned.
    const Symbol* name = Symbol::find(member.name);
    const Symbol* descriptor = Symbol::find(member.descriptor);
    if (name == nullptr || descriptor == nullptr || !subject_.is_subtype_of(holder)) return false;
    const Member* found = member.descriptor.starts_with('(')
                              ? static_cast<Member*>(lookup_method(holder, name, descriptor))
                              : lookup_field(holder, name, descriptor);
    return found != nullptr && found->access.is_protected() && found->holder->package != subject_.package;
  }

 private:
  Result<Class*> load(std::string_view name) {
    if (name == kHiddenSelf) return &subject_;
    // Consecutive questions are mostly about the same class.
    if (latest_ == nullptr || latest_->name->view() != name) latest_ = TRY(load_class(thread_, *subject_.loader, name));
    return latest_;
  }

  Thread& thread_;
  Class& subject_;
  Class* latest_ = nullptr;
};

bool needs_verification(const Class& type) {
  const bool is_local = type.loader->is_boot() || type.definition->is_trusted;
  return is_local ? flags::BytecodeVerificationLocal
                  : flags::BytecodeVerificationRemote || flags::BytecodeVerificationLocal;
}

}  // namespace

Result<void> verify_class(Thread& thread, Class& type) {
  if (!needs_verification(type)) return {};
  const u16 version = type.definition->major_version;
  if (version < kJava6) return verify_by_type_inference(thread, type);

  // Finding the outline again costs little beside verification, and spares every class the memory to keep it.
  const auto file = parse_class_file(type.definition->class_file, type.name->c_str());
  LoadedHierarchy hierarchy(thread, type);
  const auto verdict = verifier::verify(*file, type.is_hidden, hierarchy);
  if (verdict) return {};
  using enum verifier::Rejection::Kind;
  const auto& [kind, message] = verdict.error();
  if (kind == Unanswered) return Thrown{};
  // Stack maps were optional in Java 6. If the class fails without them too, the first complaint stands.
  if (version == kJava6) {
    if (verify_by_type_inference(thread, type).ok()) return {};
    if (thread.pending_exception->type().name->view() != exception::Verify.name) return Thrown{};
    take_exception(thread);
  }
  return raise(thread, kind == Malformed ? exception::ClassFormat : exception::Verify, "%s", message.c_str());
}

}  // namespace dewar
