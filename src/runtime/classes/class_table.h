// Which class each loader means by a name, and the loading constraints that keep loaders in agreement (JVMS 5.3.4).
// One leaf lock covers both, so that checking a constraint and recording a class are one step.
#pragma once

#include "runtime/classes/loading.h"

namespace dewar {

// Records `loader` as initiating `type`, and returns the class now recorded under that name: another, if one was there
// first. Throws LinkageError if that would break a constraint.
Result<Class*> record_class(Thread& thread, ClassLoader& loader, Class& type);

// Requires the two loaders to agree on every class that a field or method descriptor names. Returns the name of one on
// which they already differ, or null.
const Symbol* constrain_loaders(std::string_view descriptor, ClassLoader& first, ClassLoader& second);

// Of loaders that have died. The world is stopped.
void forget_constraints(bool (*is_dead)(const MetadataOwner*));

}  // namespace dewar
