#include "runtime/classes/class_loader.h"

#include "object/library.h"

namespace dewar {
namespace {

constexpr std::string_view kPlatformLoader = "jdk/internal/loader/ClassLoaders$PlatformClassLoader";

std::mutex loaders_lock;
[[clang::no_destroy]] std::vector<ClassLoader*> user_loaders;
std::atomic<size_t> class_count;

bool is_platform_loader(const Class& type) { return type.loader->is_boot() && type.name->view() == kPlatformLoader; }

}  // namespace

ClassLoader::ClassLoader(Ref<> java_loader)
    : java_object_(java_loader ? roots_.add(java_loader) : nullptr),
      is_privileged_(!java_loader || is_platform_loader(java_loader->type())) {}

void ClassLoader::adopt_class_file(std::unique_ptr<u8[]> class_file) {
  const std::lock_guard lock(mutex_);
  class_files_.push_back(std::move(class_file));
}

void ClassLoader::add_defined_class(Class& type) {
  if (type.definition != nullptr) class_count.fetch_add(1, std::memory_order_relaxed);
  const std::lock_guard lock(mutex_);
  defined_classes_.push_back(&type);
}

std::vector<Class*> ClassLoader::defined_classes() {
  const std::lock_guard lock(mutex_);
  return defined_classes_;
}

std::atomic<void*>& ClassLoader::call_site_at(const MethodBody& body, u32 bci) {
  const std::lock_guard lock(mutex_);
  return call_sites_[{&body, bci}];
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
  const std::lock_guard lock(loaders_lock);
  return *user_loaders.emplace_back(made.release());
}

std::vector<ClassLoader*> all_loaders() {
  std::vector loaders{&boot_loader()};
  const std::lock_guard lock(loaders_lock);
  loaders.insert(loaders.end(), user_loaders.begin(), user_loaders.end());
  return loaders;
}

Ref<> java_loader_of(const Class& type) { return type.loader->java_object().get(); }

void* allocate_metadata(const Class& owner, size_t size) { return owner.loader->metadata.allocate(size); }

size_t loaded_class_count() { return class_count.load(std::memory_order_relaxed); }

}  // namespace dewar
