// What loading, linking and reflection need of a class that came from a class file, and running code does not.
#pragma once

#include "classfile/attributes.h"
#include "object/field_layout.h"
#include "object/member_index.h"

namespace dewar {

struct InitializationFailure;

struct ClassDefinition {
  std::span<const u8> class_file;
  const u8* attributes;
  MetadataArena* arena;
  u16 minor_version;
  u16 major_version;
  u16 this_class;   // A pool index.
  bool is_trusted;  // The class file is the JDK's own, so its format needs no checking.
  bool declares_default_methods;

  MemberIndex<Field> field_index;
  MemberIndex<Method> method_index;
  FreeSpace free_space;

  // Filled in when first needed.
  std::atomic<const BootstrapMethod*> bootstrap_methods;
  std::atomic<Class*> nest_host;
  std::atomic<const char*> nest_objection;              // Why it is not in the nest that it claims.
  const InitializationFailure* initialization_failure;  // Published by the state Failed.
};

}  // namespace dewar
