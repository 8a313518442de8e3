// The VM's side of a class loader. It owns all that must go when the loader does: its classes' bytes and metadata, and
// the roots that they hold.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "gc/root_set.h"
#include "object/metadata_arena.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/modules.h"

namespace dewar {

class ClassLoader : Pinned {
 public:
  // Null makes the boot loader.
  explicit ClassLoader(Ref<> java_loader);

  Handle<> java_object() const { return Handle<>(java_object_); }
  bool is_boot() const { return java_object_ == nullptr; }
  // The boot and platform loaders, which alone may define java.* classes and use the VM's annotations.
  bool is_privileged() const { return is_privileged_; }

  // A slot that holds `object`, which may be null, for as long as the loader lives.
  Ref<>* keep(Ref<> object) { return roots_.add(object); }
  void adopt_class_file(std::unique_ptr<u8[]> class_file);

  // Counts a class among those that this loader has defined. Arrays and hidden classes are included.
  void add_defined_class(Class& type);
  std::vector<Class*> defined_classes();

  // Where the outcome of linking an invokedynamic instruction is kept.
  std::atomic<void*>& call_site_at(const MethodBody& body, u32 bci);

  MetadataArena metadata;
  Module unnamed_module{*this};

  // The classes of which this is an initiating loader. Guarded by the lock in class_table.cpp.
  std::unordered_map<const Symbol*, Class*> initiated_classes;

  // Guarded by the lock in modules.cpp.
  std::unordered_map<std::string_view, Package> packages;
  std::unordered_map<const Symbol*, Module> named_modules;

 private:
  RootSet roots_;
  const Ref<>* const java_object_;
  const bool is_privileged_;

  std::mutex mutex_;  // A leaf lock for the rest.
  std::vector<std::unique_ptr<u8[]>> class_files_;
  std::vector<Class*> defined_classes_;
  std::map<std::pair<const MethodBody*, u32>, std::atomic<void*>> call_sites_;
};

// Those that exist at the call, the boot loader first.
std::vector<ClassLoader*> all_loaders();

}  // namespace dewar
