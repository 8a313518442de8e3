// What compiled code assumes about the classes loaded so far, and the events that can prove it wrong.
#pragma once

#include <mutex>
#include <unordered_set>

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

class InstalledCode;

// Taken as a BlockingLock. Compiled code is checked and installed under it.
std::mutex& hierarchy_lock();

// False if any of the code's assumptions is already wrong; else the code is invalidated as soon as one becomes so.
// The caller holds hierarchy_lock().
[[nodiscard]] bool adopt_assumptions(Thread& thread, InstalledCode& code);

// Updates has_subclasses, sole_concrete_subtype and is_overridden for a new class whose virtual table is complete, and
// deoptimises the code that assumed otherwise. It must return before the class can have an instance.
void add_to_hierarchy(Thread& thread, Class& type);

// For code and classes that are about to be freed. The world is stopped, and hierarchy_lock() is held.
void forget_assumptions_of(const std::unordered_set<const InstalledCode*>& codes);
void remove_from_hierarchy(const Class& type);

// Sets CallSite.target, and deoptimises the code that had folded the old one.
void set_call_site_target(Thread& thread, Handle<> call_site, Handle<> target);

}  // namespace dewar
