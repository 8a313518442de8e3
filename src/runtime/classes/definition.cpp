#include "runtime/classes/definition.h"

#include <cstdio>

#include "base/flags.h"
#include "base/log.h"
#include "classfile/names.h"
#include "object/class_definition.h"
#include "object/library.h"
#include "runtime/call.h"
#include "runtime/classes/class_builder.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/class_table.h"
#include "runtime/classes/inheritance.h"
#include "runtime/classes/mirrors.h"
#include "runtime/classes/native_stack.h"
#include "runtime/classes/origins.h"
#include "runtime/code/assumptions.h"
#include "runtime/exceptions.h"
#include "runtime/unloading.h"

namespace dewar {
namespace {

// The classes whose supertypes this thread is loading. Meeting one of them again is a circularity.
class Underway : Pinned {
 public:
  Underway(const ClassLoader& loader, std::string_view name)
      : loader_(loader), name_(name), outer_(std::exchange(innermost, this)) {}
  ~Underway() { innermost = outer_; }

  static bool has(const ClassLoader& loader, std::string_view name) {
    for (const Underway* entry = innermost; entry != nullptr; entry = entry->outer_) {
      if (&entry->loader_ == &loader && entry->name_ == name) return true;
    }
    return false;
  }

 private:
  static inline thread_local const Underway* innermost = nullptr;

  const ClassLoader& loader_;
  std::string_view name_;
  const Underway* outer_;
};

Thrown raise_format_error(Thread& thread, const FormatError& error) {
  switch (error.kind) {
    case FormatError::Kind::Malformed: return raise(thread, exception::ClassFormat, "%s", error.message.c_str());
    case FormatError::Kind::UnsupportedVersion:
      return raise(thread, exception::UnsupportedClassVersion, "%s", error.message.c_str());
    case FormatError::Kind::ModuleDescriptor:
      return raise(thread, exception::NoClassDefFound, "%s", error.message.c_str());
  }
}

Thrown raise_duplicate(Thread& thread, const ClassLoader& loader, const Class& earlier) {
  return raise(thread, exception::Linkage, "loader %s attempted duplicate %s definition for %s. (%s)",
               describe_loader(loader).c_str(), describe_kind(earlier), earlier.external_name().c_str(),
               describe_origin_with_parent(earlier).c_str());
}

class Definer {
 public:
  Definer(Thread& thread, ClassLoader& loader, const DefinitionRequest& request)
      : thread_(thread),
        loader_(loader),
        owner_(request.own_owner != nullptr ? *request.own_owner : loader),
        request_(request) {}

  Result<Class*> define(ClassBytes bytes) {
    const char* label = request_.name != nullptr ? request_.name : "<Unknown>";
    const auto file = parse_class_file(bytes.view, label);
    if (!file) return raise_format_error(thread_, file.error());
    const bool is_trusted = request_.is_trusted || bytes.is_from_image;
    if (!is_trusted) {
      if (const auto checked = check_format(*file, label); !checked)
        return raise_format_error(thread_, checked.error());
    }
    const Symbol* name = TRY(choose_name(*file));
    TRY(load_supertypes(*file, name));
    if (Class* earlier = request_.is_hidden ? nullptr : find_loaded_class(loader_, name)) return yield_to(*earlier);

    Class* type = build_class({*file, loader_, owner_, name->view(), super_, interfaces_, is_trusted,
                               request_.is_hidden, request_.honours_annotations || loader_.is_privileged()});
    if (type == nullptr) return raise_out_of_memory(thread_, "Compressed class space");
    if (request_.is_hidden) type->definition->nest_host = request_.nest_host != nullptr ? request_.nest_host : type;
    TRY(check_inheritance(thread_, *type));
    if (bytes.storage != nullptr) owner_.adopt_class_file(std::move(bytes.storage), bytes.view.size());
    return publish(*type);
  }

 private:
  Result<const Symbol*> choose_name(const ClassFile& file) const {
    const std::string_view declared = file.constants().text_at(file.this_class);
    const Symbol* name = Symbol::intern(request_.name != nullptr ? request_.name : declared);
    if (name->view() != declared && !request_.is_hidden)
      return raise(thread_, exception::NoClassDefFound, "%s (wrong name: %s)", name->c_str(),
                   std::string(declared).c_str());
    if (name->view().starts_with("java/") && !loader_.is_privileged())
      return raise(thread_, exception::Security,
                   "Class loader (instance of): %s tried to load prohibited package name: %s",
                   describe_loader(loader_).c_str(), with_dots(package_part(name->view())).c_str());
    return name;
  }

  Result<void> load_supertypes(const ClassFile& file, const Symbol* name) {
    TRY(check_native_stack(thread_));
    if (!request_.is_hidden && Underway::has(loader_, name->view()))
      return raise(thread_, exception::ClassCircularity, "%s", name->c_str());
    const Underway underway(loader_, request_.is_hidden ? std::string_view() : name->view());
    const ConstantTable constants = file.constants();
    for (const u16 index : file.interfaces)
      interfaces_.push_back(TRY(load_class(thread_, loader_, constants.text_at(index))));
    if (file.super_class != 0) super_ = TRY(load_class(thread_, loader_, constants.text_at(file.super_class)));
    return {};
  }

  Result<Class*> yield_to(Class& earlier) const {
    if (request_.accepts_rival) return &earlier;
    return raise_duplicate(thread_, loader_, earlier);
  }

  Result<Class*> publish(Class& type) const {
    TRY(create_mirror(thread_, type, request_.protection_domain, request_.class_data));
    if (request_.own_owner != nullptr) owner_.anchor = type.mirror_slot;
    if (request_.nest_host != nullptr) owner_.keep_alive(*request_.nest_host);
    add_to_hierarchy(thread_, type);
    if (!type.is_hidden) {
      // The loader's own list is what will keep the class alive.
      if (!loader_.is_boot())
        TRY(call(thread_, *lib::ClassLoader_addClass, {loader_.java_object().get(), type.mirror()}));
      Class* recorded = TRY(record_class(thread_, loader_, type));
      if (recorded != &type) return yield_to(*recorded);
    }
    owner_.add_defined_class(type);
    if (flags::PrintClassLoading) {
      log_line(LogTopic::ClassLoad, "%s source: %s", type.external_name().c_str(),
               request_.source != nullptr ? request_.source : "__JVM_DefineClass__");
    }
    return &type;
  }

  Thread& thread_;
  ClassLoader& loader_;
  MetadataOwner& owner_;
  const DefinitionRequest& request_;
  Class* super_ = nullptr;
  std::vector<Class*> interfaces_;
};

}  // namespace

LoaderLock::LoaderLock(Thread& thread, const ClassLoader& loader) {
  if (!loader.is_boot() && !lib::ClassLoader_parallelLockMap.get(loader.java_object().get()))
    lock_.emplace(thread, loader.java_object());
}

Result<void> check_name_length(Thread& thread, const char* name) {
  if (std::string_view(name).size() <= kMaxNameLength) return {};
  return raise(thread, exception::NoClassDefFound, "Class name exceeds maximum length of %zu: %.*s", kMaxNameLength,
               static_cast<int>(kMaxNameLength), name);
}

Result<Class*> define_class(Thread& thread, ClassLoader& loader, ClassBytes bytes, const DefinitionRequest& request) {
  if (request.name != nullptr) TRY(check_name_length(thread, request.name));
  if (!loader.is_boot() || request.is_hidden) TRY(make_room_for_metadata(thread));
  std::optional<LoaderLock> lock;
  if (!request.is_hidden) lock.emplace(thread, loader);
  return Definer(thread, loader, request).define(std::move(bytes));
}

Result<Class*> define_class(Thread& thread, ClassLoader& loader, const char* name, std::span<const u8> bytes,
                            Handle<> protection_domain, const char* source) {
  return define_class(thread, loader, ClassBytes::lasting(bytes),
                      {.name = name, .protection_domain = protection_domain, .source = source});
}

}  // namespace dewar
