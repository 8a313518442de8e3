// The VM's side of a class loader. The JDK's own three never die.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/classes/loading.h"
#include "runtime/classes/metadata_owner.h"
#include "runtime/classes/modules.h"

namespace dewar {

class ClassLoader final : public MetadataOwner {
 public:
  // Null makes the boot loader.
  explicit ClassLoader(Ref<> java_loader);

  Handle<> java_object() const { return Handle<>(anchor); }
  bool is_boot() const { return anchor == nullptr; }
  // The boot and platform loaders, which alone may define java.* classes and use the VM's annotations.
  bool is_privileged() const { return is_privileged_; }

  Module unnamed_module{*this};

  // The classes of which this is an initiating loader. Guarded by the lock in class_table.cpp.
  std::unordered_map<const Symbol*, Class*> initiated_classes;

  // Guarded by the lock in modules.cpp.
  std::unordered_map<std::string_view, Package> packages;
  std::unordered_map<const Symbol*, Module> named_modules;

 private:
  const bool is_privileged_;
};

// Removes the dead loaders from all that the live ones know. The world is stopped.
using IsDeadOwner = bool (*)(const MetadataOwner* owner);
void forget_loaders(IsDeadOwner is_dead);

}  // namespace dewar
