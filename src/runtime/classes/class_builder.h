// Turning a parsed class file into a Class. Nothing here can throw, collect or load.
#pragma once

#include "classfile/class_file.h"
#include "object/class.h"

namespace dewar {

struct ClassPlan {
  const ClassFile& file;
  ClassLoader& loader;
  MetadataOwner& owner;
  std::string_view name;
  Class* super;
  std::span<Class* const> interfaces;
  bool is_trusted;
  bool is_hidden;
  bool honours_annotations;
};

// Everything but the mirror and the static fields' offsets. Null if the class space is full.
Class* build_class(const ClassPlan& plan);

}  // namespace dewar
