#include "runtime/classes/class_table.h"

#include "classfile/names.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/origins.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

// Loaders that must all mean the same class by some name.
struct Agreement {
  Class* type = nullptr;  // Null until one of them has loaded it.
  std::vector<ClassLoader*> loaders;
};

std::mutex table_lock;
[[clang::no_destroy]] std::map<std::pair<const Symbol*, ClassLoader*>, std::shared_ptr<Agreement>> agreements;

Class* find_locked(ClassLoader& loader, const Symbol* name) {
  const auto found = loader.initiated_classes.find(name);
  return found != loader.initiated_classes.end() ? found->second : nullptr;
}

std::shared_ptr<Agreement> agreement_of(const Symbol* name, ClassLoader& loader) {
  std::shared_ptr<Agreement>& agreement = agreements[{name, &loader}];
  if (agreement == nullptr) agreement = std::make_shared<Agreement>(find_locked(loader, name), std::vector{&loader});
  return agreement;
}

bool constrain(const Symbol* name, ClassLoader& first, ClassLoader& second) {
  const std::lock_guard lock(table_lock);
  const Class* first_class = find_locked(first, name);
  const Class* second_class = find_locked(second, name);
  if (first_class != nullptr && second_class != nullptr) return first_class == second_class;

  std::shared_ptr larger = agreement_of(name, first);
  std::shared_ptr smaller = agreement_of(name, second);
  if (larger == smaller) return true;
  if (larger->loaders.size() < smaller->loaders.size()) larger.swap(smaller);
  if (larger->type == nullptr) larger->type = smaller->type;
  if (smaller->type != nullptr && smaller->type != larger->type) return false;
  for (ClassLoader* loader : smaller->loaders) {
    larger->loaders.push_back(loader);
    agreements[{name, loader}] = larger;
  }
  return true;
}

const Symbol* constrain_type(std::string_view field_descriptor, ClassLoader& first, ClassLoader& second) {
  // Only the JDK can define a java.* class, so there is never a second one to confuse it with.
  const std::string_view name = element_class_name(field_descriptor);
  if (name.empty() || name.starts_with("java/")) return nullptr;
  if (constrain(Symbol::intern(name), first, second)) return nullptr;
  return Symbol::intern(field_descriptor[0] == '[' ? field_descriptor : name);
}

struct Recording {
  Class* type;
  bool breaks_constraint;
};

Recording try_record(ClassLoader& loader, Class& type) {
  const std::lock_guard lock(table_lock);
  if (Class* earlier = find_locked(loader, type.name)) return {earlier, false};
  if (const auto found = agreements.find({type.name, &loader}); found != agreements.end()) {
    Class*& agreed = found->second->type;
    if (agreed != nullptr && agreed != &type) return {agreed, true};
    agreed = &type;
  }
  loader.initiated_classes.emplace(type.name, &type);
  return {&type, false};
}

}  // namespace

Class* find_loaded_class(ClassLoader& loader, const Symbol* name) {
  const std::lock_guard lock(table_lock);
  return find_locked(loader, name);
}

Result<Class*> record_class(Thread& thread, ClassLoader& loader, Class& type) {
  const auto [recorded, breaks_constraint] = try_record(loader, type);
  if (recorded == &type && !breaks_constraint) loader.keep_alive(type);
  if (!breaks_constraint) return recorded;
  return raise(thread, exception::Linkage,
               "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was "
               "previously loaded by %s. (%s)",
               describe_loader(loader).c_str(), describe_kind(type), type.external_name().c_str(),
               describe_kind(*recorded), describe_loader(*recorded->loader).c_str(),
               describe_origin_with_parent(*recorded).c_str());
}

void forget_constraints(bool (*is_dead)(const MetadataOwner*)) {
  std::erase_if(agreements, [is_dead](const auto& entry) { return is_dead(entry.first.second); });
  for (const auto& [key, agreement] : agreements) {
    std::erase_if(agreement->loaders, is_dead);
    if (agreement->type != nullptr && is_dead(agreement->type->owner)) agreement->type = nullptr;
  }
}

const Symbol* constrain_loaders(std::string_view descriptor, ClassLoader& first, ClassLoader& second) {
  if (&first == &second) return nullptr;
  if (!descriptor.starts_with('(')) return constrain_type(descriptor, first, second);
  for (const std::string_view parameter : Parameters(descriptor)) {
    if (const Symbol* disputed = constrain_type(parameter, first, second)) return disputed;
  }
  return constrain_type(return_descriptor(descriptor), first, second);
}

}  // namespace dewar
