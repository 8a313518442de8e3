#include "runtime/classes/modules.h"

#include "classfile/names.h"
#include "object/library.h"
#include "runtime/classes/class_loader.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

std::mutex modules_lock;
std::atomic<bool> java_base_defined;

Package& add_package(Module& module, std::string_view name) {
  const Symbol* symbol = Symbol::intern(name);
  return module.loader.packages.try_emplace(symbol->view(), symbol, module).first->second;
}

Package* find_package_locked(ClassLoader& loader, std::string_view name) {
  const auto found = loader.packages.find(name);
  return found != loader.packages.end() ? &found->second : nullptr;
}

void add_to(ModuleSet& set, const Module* module) {
  const std::lock_guard lock(modules_lock);
  if (module != nullptr) {
    set.members.insert(module);
  } else {
    set.has_all_unnamed = true;
  }
}

// The new module, or else why there can be none.
std::pair<Module*, std::string> add_module(ClassLoader& loader, const Symbol* name,
                                           std::span<const std::string> packages) {
  Module& base = java_base();
  const std::lock_guard lock(modules_lock);
  const bool is_base = name == base.name;
  if (is_base ? java_base_defined.load() : loader.named_modules.contains(name))
    return {nullptr, "Module " + std::string(name->view()) + " is already defined"};
  for (const std::string& package_name : packages) {
    const Package* taken = is_base ? nullptr : find_package_locked(loader, package_name);
    if (taken == nullptr) continue;
    const std::string other = taken->module.is_named()
                                  ? "another module, " + std::string(taken->module.name->view()) + ","
                                  : "the unnamed module";
    return {nullptr, "Package " + package_name + " for module " + name->c_str() + " is already in " + other +
                         " defined to the class loader"};
  }
  Module& module = is_base ? base : loader.named_modules.try_emplace(name, loader, name).first->second;
  for (const std::string& package_name : packages) add_package(module, package_name);
  return {&module, {}};
}

Result<void> check_packages(Thread& thread, ClassLoader& loader, const Symbol* name,
                            std::span<const std::string> packages) {
  if (name == java_base().name && !loader.is_boot())
    return raise(thread, exception::IllegalArgument, "Class loader must be the boot class loader");
  for (const std::string& package : packages) {
    if (loader.is_privileged() || (package != "java" && !package.starts_with("java/"))) continue;
    return raise(thread, exception::IllegalArgument,
                 "Class loader (instance of): %s tried to define prohibited package name: %s",
                 loader.java_object()->type().external_name().c_str(), with_dots(package).c_str());
  }
  return {};
}

}  // namespace

bool ModuleSet::contains(const Module& module) const {
  return (has_all_unnamed && !module.is_named()) || members.contains(&module);
}

Ref<> Module::java_object() const {
  if (java_slot != nullptr) return *java_slot;
  return is_named() || loader.is_boot() ? nullptr : lib::ClassLoader_unnamedModule.get(loader.java_object().get());
}

Module& java_base() {
  [[clang::no_destroy]] static Module module(boot_loader(), Symbol::intern("java.base"));
  return module;
}

Module* module_of_object(Ref<> java_module) {
  if (lib::Module_name.get(java_module)) return lib::Module_module.get(java_module);
  return &loader_of(lib::Module_loader.get(java_module)).unnamed_module;
}

bool is_java_base_defined() { return java_base_defined.load(std::memory_order_acquire); }

Package* find_package(ClassLoader& loader, std::string_view name) {
  const std::lock_guard lock(modules_lock);
  return find_package_locked(loader, name);
}

Package& ensure_package(ClassLoader& loader, std::string_view name) {
  Module& owner = loader.is_boot() && !is_java_base_defined() ? java_base() : loader.unnamed_module;
  const std::lock_guard lock(modules_lock);
  Package* known = find_package_locked(loader, name);
  return known != nullptr ? *known : add_package(owner, name);
}

std::vector<Package*> packages_of(ClassLoader& loader) {
  std::vector<Package*> packages;
  const std::lock_guard lock(modules_lock);
  for (auto& [name, package] : loader.packages) packages.push_back(&package);
  return packages;
}

Result<void> define_module(Thread& thread, Handle<> java_module, const ModuleDescription& description) {
  const Ref<> java_name = lib::Module_name.get(java_module.get());
  if (!java_name) return raise(thread, exception::IllegalArgument, "Module name cannot be null");
  const Symbol* name = Symbol::intern(to_utf8(java_name));
  ClassLoader& loader = loader_of(lib::Module_loader.get(java_module.get()));
  TRY(check_packages(thread, loader, name, description.packages));
  const auto [module, conflict] = add_module(loader, name, description.packages);
  if (module == nullptr) return raise(thread, exception::IllegalState, "%s", conflict.c_str());

  module->version = description.version;
  module->location = description.location;
  module->is_open = description.is_open;
  module->java_slot = loader.keep(java_module.get());
  lib::Module_module.set(java_module.get(), module);
  if (module == &java_base()) {
    for (const Class* early : loader.defined_classes()) lib::Class_module.set(early->mirror(), java_module.get());
    java_base_defined.store(true, std::memory_order_release);
  }
  return {};
}

void set_boot_unnamed_module(Ref<> java_module) {
  boot_loader().unnamed_module.java_slot = boot_loader().keep(java_module);
}

void add_reads(Module& module, const Module* other) { add_to(module.reads, other); }

void add_export(Package& package, const Module* other) { add_to(package.exported_to, other); }

void export_to_all(Package& package) {
  const std::lock_guard lock(modules_lock);
  package.is_exported_to_all = true;
}

bool can_read(const Module& reader, const Module& other) {
  if (!reader.is_named() || &reader == &other || &other == &java_base()) return true;
  const std::lock_guard lock(modules_lock);
  return reader.reads.contains(other);
}

bool is_exported(const Package& package, const Module& other) {
  if (&package.module == &other || !package.module.is_named() || package.module.is_open) return true;
  const std::lock_guard lock(modules_lock);
  return package.is_exported_to_all || package.exported_to.contains(other);
}

const Symbol* module_name_of(const Class& type) { return module_of(type).name; }

const Symbol* module_version_of(const Class& type) { return module_of(type).version; }

}  // namespace dewar
