#include "runtime/classes/by_name.h"

#include <vector>

#include "base/check.h"
#include "runtime/allocation.h"
#include "runtime/call.h"
#include "runtime/classes/loading.h"

namespace dewar {
namespace {

template <typename T>
T& required(T* member, const Class& holder, std::string_view name) {
  if (member == nullptr) fatal("the class library lacks %s.%s", holder.name->c_str(), std::string(name).c_str());
  return *member;
}

}  // namespace

Result<Class*> library_class(Thread& thread, std::string_view name) {
  Class* type = TRY(load_class(thread, boot_loader(), name));
  TRY(initialize(thread, *type));
  return type;
}

Field& library_field(const Class& holder, std::string_view name, std::string_view descriptor) {
  return required(holder.find_field(Symbol::intern(name), Symbol::intern(descriptor)), holder, name);
}

Method& library_method(const Class& holder, std::string_view name, std::string_view descriptor) {
  return required(holder.find_method(Symbol::intern(name), Symbol::intern(descriptor)), holder, name);
}

Result<Ref<>> construct(Thread& thread, Method& constructor, std::initializer_list<ConstructorArgument> arguments) {
  TRY(initialize(thread, *constructor.holder));
  const Root object(thread, TRY(new_instance(thread, *constructor.holder)));
  std::vector<Slot> slots;
  slots.reserve(arguments.size() + 1);
  slots.emplace_back(object.get());
  for (const auto& [primitive, reference] : arguments) slots.push_back(reference != nullptr ? *reference : primitive);
  TRY(call(thread, constructor, slots));
  return object.get();
}

}  // namespace dewar
