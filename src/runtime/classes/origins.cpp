#include "runtime/classes/origins.h"

#include "object/library.h"
#include "runtime/classes/class_loader.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

bool is_built_in(const ClassLoader& loader) {
  return loader.is_boot() || loader.java_object()->type().name->view().starts_with("jdk/internal/loader/ClassLoaders$");
}

// The JDK's own modules all have its version, which would be noise.
bool shows_version(const Module& module) {
  const bool is_in_image = module.location != nullptr && module.location->view().starts_with("jrt:/");
  return module.version != nullptr && !is_in_image;
}

std::string describe_module(const Module& module) {
  std::string text = module.is_named() ? "module " + std::string(module.name->view()) : "unnamed module";
  if (shows_version(module)) text.append("@").append(module.version->view());
  return text + " of loader " + describe_loader(module.loader);
}

}  // namespace

std::string describe_loader(const ClassLoader& loader) {
  if (loader.is_boot()) return "'bootstrap'";
  const Ref<> name = lib::ClassLoader_nameAndId.get(loader.java_object().get());
  return name ? to_utf8(name) : loader.java_object()->type().external_name();
}

std::string describe_origin(const Class& type) {
  return type.external_name() + " is in " + describe_module(module_of(type));
}

std::string describe_origin_with_parent(const Class& type) {
  if (is_built_in(*type.loader)) return describe_origin(type);
  const ClassLoader& parent = loader_of(lib::ClassLoader_parent.get(java_loader_of(type)));
  return describe_origin(type) + ", parent loader " + describe_loader(parent);
}

std::string describe_origins(const Class& first, const Class& second) {
  if (&module_of(first) != &module_of(second)) return describe_origin(first) + "; " + describe_origin(second);
  return first.external_name() + " and " + second.external_name() + " are in " + describe_module(module_of(first));
}

std::string describe_throwable(Ref<> throwable) {
  const Ref<> message = lib::Throwable_detailMessage.get(throwable);
  return throwable->type().external_name() + (message ? ": " + to_utf8(message) : "");
}

const char* describe_kind(const Class& type) {
  if (type.is_interface()) return "interface";
  return type.access.is_abstract() ? "abstract class" : "class";
}

}  // namespace dewar
