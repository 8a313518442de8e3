#include "runtime/classes/dynamic_linkage.h"

#include "classfile/names.h"
#include "object/class_definition.h"
#include "object/library.h"
#include "runtime/allocation.h"
#include "runtime/call.h"
#include "runtime/classes/access.h"
#include "runtime/classes/boxing.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/native_stack.h"
#include "runtime/classes/outcome.h"
#include "runtime/classes/reflection.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

constexpr std::pair<std::string_view, MethodKind> kPrimitives[] = {
    {"invokeBasic", MethodKind::InvokeBasic},         {"linkToVirtual", MethodKind::LinkToVirtual},
    {"linkToStatic", MethodKind::LinkToStatic},       {"linkToSpecial", MethodKind::LinkToSpecial},
    {"linkToInterface", MethodKind::LinkToInterface}, {"linkToNative", MethodKind::LinkToNative},
};

std::mutex primitives_lock;
[[clang::no_destroy]] std::map<std::pair<MethodKind, const Symbol*>, Method> primitives;

std::string_view basic_form(std::string_view descriptor) {
  if (basic_type_of(descriptor) == BasicType::Reference) return "Ljava/lang/Object;";
  return std::string_view("ZBCS").contains(descriptor[0]) ? "I" : descriptor;
}

// Every reference is an Object, and every small integer an int.
const Symbol* basic_descriptor(std::string_view descriptor) {
  std::string basic = "(";
  for (const std::string_view parameter : Parameters(descriptor)) basic += basic_form(parameter);
  return Symbol::intern(basic.append(")").append(basic_form(return_descriptor(descriptor))));
}

const BootstrapMethod& bootstrap_method_at(const Class& type, u16 position) {
  const BootstrapMethod* known = type.definition->bootstrap_methods.load(std::memory_order_acquire);
  if (known != nullptr) return known[position];
  ByteReader reader(type.attribute("BootstrapMethods"));
  const std::span methods = type.owner->metadata.make_array<BootstrapMethod>(reader.read_u16());
  for (BootstrapMethod& method : methods) method = BootstrapMethod::read(reader);
  type.definition->bootstrap_methods.store(methods.data(), std::memory_order_release);
  return methods[position];
}

Result<Ref<>> boxed_constant(Thread& thread, ConstantPool& pool, u16 index) {
  const LinkedConstant constant = TRY(resolve_constant(thread, pool, index));
  if (constant.reference != nullptr) return *constant.reference;
  const bool is_dynamic = pool.tag_at(index) == Tag::Dynamic;
  return box(thread, is_dynamic ? basic_type_of(descriptor_at(pool, index)->view()) : constant_type_at(pool, index),
             constant.primitive);
}

// As BootstrapMethodInvoker takes them: null for none, a lone one by itself if that is unambiguous, else an Object[].
Result<Ref<>> static_arguments(Thread& thread, ConstantPool& pool, IndexTable indexes) {
  if (indexes.size() == 0) return nullptr;
  const Root arguments(thread, TRY(new_object_array(thread, *lib::Object, indexes.size())));
  for (size_t i = 0; i < indexes.size(); ++i) {
    const Ref<> argument = TRY(boxed_constant(thread, pool, indexes[i]));
    arguments->put(i, argument);
  }
  const Ref<> first = arguments->at(0);
  return indexes.size() == 1 && first && !first->type().is_array() ? first : Ref<>(arguments.get());
}

// `linker` is linkCallSite, or linkDynamicConstant with a null `appendix`.
Result<Ref<>> run_bootstrap(Thread& thread, ConstantPool& pool, u16 index, Method& linker,
                            Handle<ObjectArray> appendix) {
  TRY(check_native_stack(thread));  // A dynamic constant may depend on itself.
  const Class& user = pool.holder();
  const BootstrapMethod& bootstrap = bootstrap_method_at(user, pool.bootstrap_index_at(index));
  const NameAndType member = pool.member_at(index);
  const Ref<>* handle = TRY(resolve_constant(thread, pool, bootstrap.method_handle)).reference;
  const Root name(thread, TRY(intern_string(thread, member.name->view())));
  const Root type(thread, TRY(type_object_for(thread, user, member.descriptor->view())));
  const Ref<> arguments = TRY(static_arguments(thread, pool, bootstrap.arguments));
  const Slot all[] = {user.mirror(), *handle, name.get(), type.get(), arguments, appendix.get()};
  return TRY(call(thread, linker, std::span(all).first(linker.argument_slots))).ref();
}

Result<Ref<>> with_exceptions_wrapped(Thread& thread, Result<Ref<>> result) {
  if (result.ok() || thread.pending_exception->type().is_subtype_of(*lib::Error)) return result;
  const Root cause(thread, take_exception(thread));
  return raise_with_cause(thread, exception::BootstrapMethod, "bootstrap method initialization exception", cause);
}

Result<LinkedCall*> call_of_adapter(Thread& thread, MetadataOwner& owner, Ref<> member_name,
                                    Handle<ObjectArray> appendix) {
  Method& adapter = method_of_member_name(member_name);
  owner.keep_alive(*adapter.holder);
  TRY(initialize(thread, *adapter.holder));
  const Ref<>* kept = appendix->at(0) ? owner.keep(appendix->at(0)) : nullptr;
  return owner.metadata.make<LinkedCall>(&adapter, nullptr, kept, Dispatch::Direct);
}

Result<LinkedCall*> link_invoker(Thread& thread, const Class& user, const Method& declared,
                                 std::string_view descriptor) {
  const Root type(thread, TRY(method_type_for(thread, *user.loader, descriptor, &user)));
  const Root name(thread, TRY(intern_string(thread, declared.name->view())));
  const Root appendix(thread, TRY(new_object_array(thread, *lib::Object, 1)));
  const Slot adapter = TRY(call(thread, *lib::MethodHandleNatives_linkMethod,
                                {user.mirror(), static_cast<i32>(ReferenceKind::InvokeVirtual),
                                 declared.holder->mirror(), name.get(), type.get(), appendix.get()}));
  return call_of_adapter(thread, *user.owner, adapter.ref(), appendix);
}

}  // namespace

Result<Ref<>> type_object_for(Thread& thread, const Class& user, std::string_view descriptor) {
  if (descriptor.starts_with('(')) return method_type_for(thread, *user.loader, descriptor, &user);
  const Class& type = *TRY(load_class_for_descriptor(thread, *user.loader, descriptor));
  TRY(check_class_access(thread, user, type));
  return type.mirror();
}

Method* method_handle_primitive(const Method& declared, std::string_view descriptor) {
  const auto* entry =
      std::ranges::find(kPrimitives, declared.name->view(), &std::pair<std::string_view, MethodKind>::first);
  if (entry == std::end(kPrimitives)) return nullptr;
  const Symbol* basic = basic_descriptor(descriptor);
  const std::lock_guard lock(primitives_lock);
  const auto [position, is_new] = primitives.try_emplace({entry->second, basic});
  Method& method = position->second;
  if (!is_new) return &method;

  const Signature signature = signature_of(basic->view());
  method.holder = declared.holder;
  method.name = declared.name;
  method.descriptor = basic;
  method.access.bits = (declared.access.bits & ~AccessFlags::kVarargs) | AccessFlags::kSynthetic | AccessFlags::kFinal;
  method.hints.bits = Hints::kHidden;
  method.argument_slots = signature.parameter_slots + (declared.access.is_static() ? 0 : 1);
  method.return_type = signature.return_type;
  method.kind = entry->second;
  return &method;
}

Result<LinkedCall> link_polymorphic_call(Thread& thread, ConstantPool& pool, u16 index, Method& declared) {
  Class& user = pool.holder();
  return *TRY(resolve_once<LinkedCall>(thread, pool.resolution_at(index), user, [&]() -> Result<LinkedCall*> {
    TRY(check_method_access(thread, user, *declared.holder, declared));
    const std::string_view descriptor = descriptor_at(pool, index)->view();
    Method* primitive = method_handle_primitive(declared, descriptor);
    if (primitive == nullptr) return link_invoker(thread, user, declared, descriptor);
    return user.owner->metadata.make<LinkedCall>(primitive, nullptr, nullptr, Dispatch::Direct);
  }));
}

// Each instruction is a call site of its own, even if it shares its pool entry.
Result<LinkedCall> link_call_site(Thread& thread, const MethodBody& user, u32 bci, u16 index) {
  const Class& holder = user.pool->holder();
  return *TRY(
      resolve_once<LinkedCall>(thread, holder.owner->call_site_at(user, bci), holder, [&]() -> Result<LinkedCall*> {
        const Root appendix(thread, TRY(new_object_array(thread, *lib::Object, 1)));
        const Ref<> adapter = TRY(with_exceptions_wrapped(
            thread, run_bootstrap(thread, *user.pool, index, *lib::MethodHandleNatives_linkCallSite, appendix)));
        return call_of_adapter(thread, *holder.owner, adapter, appendix);
      }));
}

Result<Ref<>> compute_dynamic_constant(Thread& thread, ConstantPool& pool, u16 index) {
  return with_exceptions_wrapped(
      thread, run_bootstrap(thread, pool, index, *lib::MethodHandleNatives_linkDynamicConstant, nullptr));
}

}  // namespace dewar
