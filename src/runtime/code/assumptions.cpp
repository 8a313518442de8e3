#include "runtime/code/assumptions.h"

#include <unordered_map>

#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/code/invalidation.h"
#include "runtime/threads/safepoint.h"

namespace dewar {
namespace {

using Kind = Assumption::Kind;

// Keyed by a slot's bits, or for a call site, which moves, by its identity hash. A clash only costs a second look.
[[clang::no_destroy]] std::unordered_multimap<u64, InstalledCode*> dependents;

bool holds(const InstalledCode& code, const Assumption& assumption) {
  const Slot subject = code.slot(assumption.subject_slot);
  const Slot value = code.slot(assumption.value_slot);
  switch (assumption.kind) {
    case Kind::NoSubclasses: return !class_with_id(subject.as<ClassId>()).has_subclasses;
    case Kind::NotOverridden: return !pointer_from_bits<Method>(subject.bits())->is_overridden;
    case Kind::SoleConcreteSubtype:
      return class_with_id(subject.as<ClassId>()).sole_concrete_subtype == &class_with_id(value.as<ClassId>());
    case Kind::CallSiteTarget: return lib::CallSite_target.get(subject.ref()) == value.ref();
  }
  return false;
}

bool all_hold(const InstalledCode& code) {
  return std::ranges::all_of(code.object.assumptions, [&](const Assumption& each) { return holds(code, each); });
}

// Collects the code that a change may have broken, and then stops it all at once.
class Change {
 public:
  void note(u64 key) {
    auto [entry, last] = dependents.equal_range(key);
    while (entry != last) {
      InstalledCode* code = entry->second;
      if (!code->is_invalid && !all_hold(*code)) broken_.push_back(code);
      entry = code->is_invalid || !all_hold(*code) ? dependents.erase(entry) : std::next(entry);
    }
  }

  void commit(Thread& thread) const {
    if (!broken_.empty()) invalidate(thread, broken_);
  }

 private:
  std::vector<InstalledCode*> broken_;
};

void note_concrete_subtype(Class& supertype, Class& concrete, Change& change) {
  if (supertype.is_interface() || supertype.access.is_abstract()) {
    Class* known = supertype.sole_concrete_subtype;
    // Whatever is above has seen the same.
    if (known == &concrete || known == &supertype) return;
    supertype.sole_concrete_subtype = known == nullptr ? &concrete : &supertype;
    change.note(supertype.id());
  }
  if (supertype.super != nullptr) note_concrete_subtype(*supertype.super, concrete, change);
  for (Class* interface : supertype.interfaces) note_concrete_subtype(*interface, concrete, change);
}

// Nothing records the other subtypes, so the supertype is taken to have several.
void forget_concrete_subtype(const Class& subtype, const Class& dead) {
  const auto forget = [&](Class* supertype) {
    if (supertype->sole_concrete_subtype == &dead) supertype->sole_concrete_subtype = supertype;
    forget_concrete_subtype(*supertype, dead);
  };
  if (subtype.super != nullptr) forget(subtype.super);
  std::ranges::for_each(subtype.interfaces, forget);
}

}  // namespace

std::mutex& hierarchy_lock() {
  static std::mutex mutex;
  return mutex;
}

bool adopt_assumptions(Thread& thread, InstalledCode& code) {
  if (!all_hold(code)) return false;
  for (const Assumption& assumption : code.object.assumptions) {
    const Slot subject = code.slot(assumption.subject_slot);
    dependents.emplace(assumption.kind == Kind::CallSiteTarget ? identity_hash(thread, subject.ref()) : subject.bits(),
                       &code);
  }
  return true;
}

void add_to_hierarchy(Thread& thread, Class& type) {
  if (type.is_interface() || type.super == nullptr) return;
  const BlockingLock lock(thread, hierarchy_lock());
  Change change;
  Class& super = *type.super;
  if (!super.has_subclasses.exchange(true)) change.note(super.id());
  for (u32 index = 0; index < super.vtable_length; ++index) {
    Method* inherited = super.vtable()[index];
    if (type.vtable()[index] != inherited && !inherited->is_overridden.exchange(true))
      change.note(bits_of_pointer(inherited));
  }
  if (!type.access.is_abstract()) note_concrete_subtype(type, type, change);
  change.commit(thread);
}

void forget_assumptions_of(const std::unordered_set<const InstalledCode*>& codes) {
  std::erase_if(dependents, [&](const auto& entry) { return codes.contains(entry.second); });
}

void remove_from_hierarchy(const Class& type) { forget_concrete_subtype(type, type); }

void set_call_site_target(Thread& thread, Handle<> call_site, Handle<> target) {
  const BlockingLock lock(thread, hierarchy_lock());
  lib::CallSite_target.set(call_site.get(), target.get(), std::memory_order_seq_cst);
  Change change;
  change.note(identity_hash(thread, call_site.get()));
  change.commit(thread);
}

}  // namespace dewar
