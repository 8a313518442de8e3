// Fields. A jfieldID is the Field's address.
#include "api/jni/environment.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/reflection.h"
#include "runtime/classes/resolution.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

Field& field_of(jfieldID id) { return *reinterpret_cast<Field*>(id); }
jfieldID id_of(Field& field) { return reinterpret_cast<jfieldID>(&field); }

Field* find_field(const Class& type, const char* name, const char* descriptor, bool is_static) {
  const Symbol* name_symbol = Symbol::find(name);
  const Symbol* descriptor_symbol = Symbol::find(descriptor);
  if (name_symbol == nullptr || descriptor_symbol == nullptr) return nullptr;
  // A field of the other kind does not hide an inherited one.
  for (const Class* start = &type; start != nullptr; start = start->super) {
    Field* field = lookup_field(*start, name_symbol, descriptor_symbol);
    if (field == nullptr || field->access.is_static() == is_static) return field;
  }
  return nullptr;
}

template <bool kIsStatic>
jfieldID get_field_id(JNIEnv* env, jclass mirror, const char* name, const char* descriptor) {
  return in_vm<jfieldID>(env, [&](Thread& thread) -> Result<jfieldID> {
    Class& type = class_of(mirror);
    TRY(initialize(thread, type));
    if (Field* field = find_field(type, name, descriptor, kIsStatic)) return id_of(*field);
    return raise(thread, exception::NoSuchField, "%s.%s %s", type.external_name().c_str(), name, descriptor);
  });
}

// The static functions name a class, which may be a subclass of the one that holds the field.
Ref<> holder_of(jobject object, const Field&) { return to_managed(object); }
Ref<> holder_of(jclass, const Field& field) { return field.holder->mirror(); }

template <typename T, typename Holder>
T get_field(JNIEnv* env, Holder holder, jfieldID id) {
  return in_vm<T>(env, [&](Thread&) {
    const Field& field = field_of(id);
    return holder_of(holder, field)->template get<Managed<T>>(field.offset, std::memory_order_seq_cst);
  });
}

template <typename T, typename Holder>
void set_field(JNIEnv* env, Holder holder, jfieldID id, T value) {
  in_vm(env, [&](Thread&) {
    const Field& field = field_of(id);
    const auto order = field.access.is_volatile() ? std::memory_order_seq_cst : std::memory_order_relaxed;
    holder_of(holder, field)->set(field.offset, to_managed(value), order);
  });
}

jfieldID from_reflected_field(JNIEnv* env, jobject reflected) {
  return in_vm<jfieldID>(env, [&](Thread& thread) -> Result<jfieldID> {
    Field& field = field_of_reflected(to_managed(reflected));
    TRY(initialize(thread, *field.holder));
    return id_of(field);
  });
}

jobject to_reflected_field(JNIEnv* env, jclass, jfieldID id, jboolean /*is_static*/) {
  return in_vm<jobject>(env, [&](Thread& thread) { return reflect_field(thread, field_of(id)); });
}

}  // namespace

void add_field_functions(JNINativeInterface_& table) {
  table.GetFieldID = get_field_id<false>;
  table.GetStaticFieldID = get_field_id<true>;
  table.FromReflectedField = from_reflected_field;
  table.ToReflectedField = to_reflected_field;
#define ADD(Name, Type)                                   \
  table.Get##Name##Field = get_field<Type, jobject>;      \
  table.Set##Name##Field = set_field<Type, jobject>;      \
  table.GetStatic##Name##Field = get_field<Type, jclass>; \
  table.SetStatic##Name##Field = set_field<Type, jclass>;
  ADD(Object, jobject)
  JNI_PRIMITIVE_TYPES(ADD)
#undef ADD
}

}  // namespace dewar
