// A class's java.lang.Class object, which also holds its static fields.
#pragma once

#include <optional>

#include "classfile/attributes.h"
#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

// The rest of the class's metadata is complete. While java.lang.Class itself is being loaded this does nothing, and
// start-up calls it again.
Result<void> create_mirror(Thread& thread, Class& type, Handle<> protection_domain = nullptr,
                           Handle<> class_data = nullptr);

// A new Class[].
Result<Ref<ObjectArray>> mirrors_of(Thread& thread, std::span<Class* const> classes);

// What the class's InnerClasses attribute says of the class itself, if it is nested.
std::optional<InnerClassRow> nesting_of(const Class& type);

}  // namespace dewar
