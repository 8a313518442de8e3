#include "runtime/classes/class_loader.h"

#include "object/library.h"
#include "runtime/classes/class_table.h"
#include "runtime/unloading.h"

namespace dewar {
namespace {

constexpr std::string_view kPlatformLoader = "jdk/internal/loader/ClassLoaders$PlatformClassLoader";

std::mutex loaders_lock;
[[clang::no_destroy]] std::vector<ClassLoader*> user_loaders;

bool is_platform_loader(const Class& type) { return type.loader->is_boot() && type.name->view() == kPlatformLoader; }

bool is_builtin_loader(const Class& type) {
  return type.loader->is_boot() && type.name->view().starts_with("jdk/internal/loader/ClassLoaders$");
}

}  // namespace

ClassLoader::ClassLoader(Ref<> java_loader)
    : MetadataOwner(java_loader && !is_builtin_loader(java_loader->type())),
      is_privileged_(!java_loader || is_platform_loader(java_loader->type())) {
  if (java_loader) anchor = keep(java_loader);
}

ClassLoader& boot_loader() {
  [[clang::no_destroy]] static ClassLoader loader(nullptr);
  return loader;
}

ClassLoader& loader_of(Ref<> java_loader) {
  if (!java_loader) return boot_loader();
  const std::atomic_ref field(*java_loader->address_at<ClassLoader*>(lib::ClassLoader_loader.offset));
  ClassLoader* known = field.load(std::memory_order_acquire);
  if (known != nullptr) return *known;

  auto made = std::make_unique<ClassLoader>(java_loader);
  if (!field.compare_exchange_strong(known, made.get())) return *known;
  if (made->is_mortal()) watch_owner(*made);
  const std::lock_guard lock(loaders_lock);
  return *user_loaders.emplace_back(made.release());
}

void forget_loaders(IsDeadOwner is_dead) {
  if (std::erase_if(user_loaders, is_dead) == 0) return;
  forget_constraints(is_dead);
  const auto purge = [is_dead](ModuleSet& set) {
    std::erase_if(set.members, [is_dead](const Module* module) { return is_dead(&module->loader); });
  };
  const auto purge_modules = [&](ClassLoader& loader) {
    for (auto& [name, module] : loader.named_modules) purge(module.reads);
    for (auto& [name, package] : loader.packages) purge(package.exported_to);
  };
  purge(java_base().reads);
  purge_modules(boot_loader());
  for (ClassLoader* loader : user_loaders) purge_modules(*loader);
}

Ref<> java_loader_of(const Class& type) { return type.loader->java_object().get(); }

}  // namespace dewar
