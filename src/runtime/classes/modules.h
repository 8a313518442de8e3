// Run-time packages and modules (JVMS 5.3.6). The class library owns the module graph, and tells the VM as much of it
// as access checks need. All of it is guarded by one leaf lock.
#pragma once

#include <unordered_set>
#include <vector>

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

class Module;

// A set of modules that can also take in all the unnamed ones.
struct ModuleSet {
  bool contains(const Module& module) const;

  std::unordered_set<const Module*> members;
  bool has_all_unnamed = false;
};

class Module : Pinned {
 public:
  explicit Module(ClassLoader& defining_loader, const Symbol* module_name = nullptr)
      : loader(defining_loader), name(module_name) {}

  bool is_named() const { return name != nullptr; }
  // Null for java.base and the boot loader's unnamed module until the class library has defined them.
  Ref<> java_object() const;

  ClassLoader& loader;
  const Symbol* const name;
  const Symbol* version = nullptr;
  const Symbol* location = nullptr;
  const Ref<>* java_slot = nullptr;
  bool is_open = false;
  ModuleSet reads;
};

// There is one for each name and defining loader, so that the same run-time package means the same pointer.
class Package : Pinned {
 public:
  Package(const Symbol* package_name, Module& owner) : name(package_name), module(owner) {}

  const Symbol* const name;  // In internal form.
  Module& module;
  bool is_exported_to_all = false;
  ModuleSet exported_to;
  // For the boot loader, where the latest of its classes came from. Null while it has none.
  std::atomic<const Symbol*> boot_location = nullptr;
};

Module& java_base();
inline Module& module_of(const Class& type) { return type.package != nullptr ? type.package->module : java_base(); }
// Null if the VM has not been told of that named module.
Module* module_of_object(Ref<> java_module);

// Until java.base is defined, it has every class.
bool is_java_base_defined();

Package* find_package(ClassLoader& loader, std::string_view name);
// A package that no module has claimed goes to the unnamed one.
Package& ensure_package(ClassLoader& loader, std::string_view name);
std::vector<Package*> packages_of(ClassLoader& loader);

struct ModuleDescription {
  const Symbol* version;
  const Symbol* location;
  bool is_open;
  std::vector<std::string> packages;
};
Result<void> define_module(Thread& thread, Handle<> java_module, const ModuleDescription& description);
void set_boot_unnamed_module(Ref<> java_module);

// A null `other` stands for all unnamed modules.
void add_reads(Module& module, const Module* other);
void add_export(Package& package, const Module* other);
void export_to_all(Package& package);

bool can_read(const Module& reader, const Module& other);
bool is_exported(const Package& package, const Module& other);

}  // namespace dewar
