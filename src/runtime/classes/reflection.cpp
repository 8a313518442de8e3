#include "runtime/classes/reflection.h"

#include <vector>

#include "object/constant_pool.h"
#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/call.h"
#include "runtime/classes/access.h"
#include "runtime/classes/by_name.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/mirrors.h"
#include "runtime/classes/resolution.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

Result<Class*> load_accessible(Thread& thread, ClassLoader& loader, std::string_view descriptor, const Class* user) {
  Class* type = TRY(load_class_for_descriptor(thread, loader, descriptor));
  if (user != nullptr) TRY(check_class_access(thread, *user, *type));
  return type;
}

Result<Ref<ObjectArray>> accessible_parameters(Thread& thread, ClassLoader& loader, std::string_view descriptor,
                                               const Class* user) {
  std::vector<Class*> types;
  for (const std::string_view parameter : Parameters(descriptor))
    types.push_back(TRY(load_accessible(thread, loader, parameter, user)));
  return mirrors_of(thread, types);
}

Result<Ref<ObjectArray>> exception_mirrors(Thread& thread, const Method& method) {
  std::vector<Class*> types;
  for (const u16 index : IndexTable(method.attribute("Exceptions").data()))
    types.push_back(TRY(resolve_class(thread, *method.holder->pool, index)));
  return mirrors_of(thread, types);
}

}  // namespace

Result<Ref<>> attribute_bytes(Thread& thread, std::span<const u8> contents) {
  if (contents.data() == nullptr) return nullptr;
  return TRY(new_byte_array(thread, contents));
}

Result<Ref<>> attribute_string(Thread& thread, const ConstantPool& pool, std::span<const u8> contents) {
  if (contents.data() == nullptr) return nullptr;
  return intern_string(thread, pool.utf8_at(u16_at(contents.data())));
}

Result<Ref<>> reflect_method(Thread& thread, Method& method) {
  const Class& holder = *method.holder;
  const std::string_view descriptor = method.descriptor->view();
  const auto slot = static_cast<i32>(&method - holder.methods.data());
  const Root parameters(thread, TRY(parameter_mirrors(thread, *holder.loader, descriptor)));
  const Class& result = *TRY(load_class_for_descriptor(thread, *holder.loader, return_descriptor(descriptor)));
  const Root exceptions(thread, TRY(exception_mirrors(thread, method)));
  const Root signature(thread, TRY(attribute_string(thread, *holder.pool, method.attribute("Signature"))));
  const Root annotations(thread, TRY(attribute_bytes(thread, method.attribute("RuntimeVisibleAnnotations"))));
  const Root parameter_annotations(
      thread, TRY(attribute_bytes(thread, method.attribute("RuntimeVisibleParameterAnnotations"))));
  if (method.is_constructor()) {
    return construct(thread, *lib::ReflectConstructor_init,
                     {holder.mirror_handle(), parameters, exceptions, method.access.bits, slot, signature, annotations,
                      parameter_annotations});
  }
  const Root name(thread, TRY(intern_string(thread, method.name->view())));
  const Root default_value(thread, TRY(attribute_bytes(thread, method.attribute("AnnotationDefault"))));
  return construct(thread, *lib::ReflectMethod_init,
                   {holder.mirror_handle(), name, parameters, result.mirror_handle(), exceptions, method.access.bits,
                    slot, signature, annotations, parameter_annotations, default_value});
}

Result<Ref<>> reflect_field(Thread& thread, Field& field) {
  const Class& holder = *field.holder;
  const auto slot = static_cast<i32>(&field - holder.fields.data());
  const Class& type = *TRY(load_class_for_descriptor(thread, *holder.loader, field.descriptor->view()));
  const Root name(thread, TRY(intern_string(thread, field.name->view())));
  const Root signature(thread, TRY(attribute_string(thread, *holder.pool, field.attribute("Signature"))));
  const Root annotations(thread, TRY(attribute_bytes(thread, field.attribute("RuntimeVisibleAnnotations"))));
  return construct(thread, *lib::ReflectField_init,
                   {holder.mirror_handle(), name, type.mirror_handle(), field.access.bits, field.is_trusted_final(),
                    slot, signature, annotations});
}

Method& method_of_reflected(Ref<> executable) {
  if (&executable->type() == lib::ReflectMethod)
    return class_of_mirror(lib::ReflectMethod_clazz.get(executable)).methods[lib::ReflectMethod_slot.get(executable)];
  return class_of_mirror(lib::ReflectConstructor_clazz.get(executable))
      .methods[lib::ReflectConstructor_slot.get(executable)];
}

Field& field_of_reflected(Ref<> field) {
  return class_of_mirror(lib::ReflectField_clazz.get(field)).fields[lib::ReflectField_slot.get(field)];
}

Result<Ref<>> new_resolved_method_name(Thread& thread, Method& method) {
  const Ref<> name = TRY(new_instance(thread, *lib::ResolvedMethodName));
  lib::ResolvedMethodName_vmholder.set(name, method.holder->mirror());
  lib::ResolvedMethodName_target.set(name, &method);
  return name;
}

Method& method_of_resolved_name(Ref<> resolved_method_name) {
  return *lib::ResolvedMethodName_target.get(resolved_method_name);
}

Result<Ref<ObjectArray>> parameter_mirrors(Thread& thread, ClassLoader& loader, std::string_view descriptor) {
  return accessible_parameters(thread, loader, descriptor, nullptr);
}

Result<Ref<>> method_type_for(Thread& thread, ClassLoader& loader, std::string_view descriptor, const Class* user) {
  TRY(initialize(thread, *lib::MethodHandleNatives));
  const Root parameters(thread, TRY(accessible_parameters(thread, loader, descriptor, user)));
  const Class& result = *TRY(load_accessible(thread, loader, return_descriptor(descriptor), user));
  return TRY(call(thread, *lib::MethodHandleNatives_findMethodHandleType, {result.mirror(), parameters.get()})).ref();
}

}  // namespace dewar
