// The part of jdk.internal.misc.Unsafe that deals with classes and threads. The library has refused null arguments.
#include <vector>

#include "api/builtins.h"
#include "api/jni/environment.h"
#include "os/process.h"
#include "runtime/classes/instantiation.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/reflection.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"
#include "runtime/threads/parking.h"

namespace dewar {
namespace {

template <bool kIsStatic>
Result<Field*> field_of_kind(Thread& thread, Handle<> reflected) {
  Field& field = field_of_reflected(reflected.get());
  if (field.access.is_static() != kIsStatic) return raise(thread, exception::IllegalArgument);
  return &field;
}

template <bool kIsStatic>
Result<i64> field_offset(Thread& thread, Handle<> /*unsafe*/, Handle<> reflected) {
  return TRY(field_of_kind<kIsStatic>(thread, reflected))->offset;
}

Result<i64> named_field_offset(Thread& thread, Handle<> /*unsafe*/, Handle<> mirror, Handle<> name) {
  const Class& holder = class_of_mirror(mirror.get());
  const std::string wanted = to_utf8(name.get());
  for (const Field& field : holder.fields)
    if (field.name->view() == wanted && !field.hints.has(Hints::kInjected)) return field.offset;
  return raise(thread, exception::Internal, "%s has no field %s", holder.external_name().c_str(), wanted.c_str());
}

Result<Ref<>> static_field_base(Thread& thread, Handle<> /*unsafe*/, Handle<> reflected) {
  return TRY(field_of_kind<true>(thread, reflected))->holder->mirror();
}

Result<i32> array_index_scale(Thread& thread, Handle<> /*unsafe*/, Handle<> mirror) {
  const Class& type = class_of_mirror(mirror.get());
  if (!type.is_array()) return raise(thread, exception::IllegalArgument, "not an array class");
  return type.element_size;
}

Result<i32> array_base_offset(Thread& thread, Handle<> unsafe, Handle<> mirror) {
  return static_cast<i32>(Array::elements_offset(TRY(array_index_scale(thread, unsafe, mirror))));
}

bool should_be_initialized(Thread&, Handle<> /*unsafe*/, Handle<> mirror) {
  return !class_of_mirror(mirror.get()).is_initialized();
}

Result<void> ensure_initialized(Thread& thread, Handle<> /*unsafe*/, Handle<> mirror) {
  return initialize(thread, class_of_mirror(mirror.get()));
}

Result<Ref<>> allocate_instance(Thread& thread, Handle<> /*unsafe*/, Handle<> mirror) {
  if (!mirror) return raise(thread, exception::NullPointer);
  return instantiate_reflectively(thread, class_of_mirror(mirror.get()));
}

Result<Ref<>> define(Thread& thread, Handle<> /*unsafe*/, Handle<> name, Handle<ArrayOf<u8>> array, i32 start,
                     i32 length, Handle<> loader, Handle<> protection_domain) {
  if (start < 0 || length < 0 || start > array->length - length) return raise(thread, exception::ArrayIndexOutOfBounds);
  const std::vector<u8> bytes(array->data() + start, array->data() + start + length);
  std::string internal_name = name ? to_utf8(name.get()) : "";
  std::ranges::replace(internal_name, '.', '/');
  const char* known_name = name ? internal_name.c_str() : nullptr;
  return TRY(define_class(thread, loader_of(loader.get()), known_name, bytes, protection_domain, nullptr))->mirror();
}

Result<void> throw_exception(Thread& thread, Handle<> /*unsafe*/, Handle<> throwable) {
  return throwable ? rethrow(thread, throwable.get()) : raise(thread, exception::NullPointer);
}

void park_current(Thread& thread, Handle<> /*unsafe*/, bool is_absolute, i64 time) { park(thread, is_absolute, time); }

void unpark_other(Thread&, Handle<> /*unsafe*/, Handle<> java_thread) {
  if (java_thread) unpark(java_thread.get());
}

i32 load_average(Thread&, Handle<> /*unsafe*/, Handle<ArrayOf<double>> averages, i32 count) {
  return os::load_averages(averages->elements().first(count));
}

Result<void> uncompressed_object(Thread& thread) { return raise_unimplemented(thread, "Unsafe.getUncompressedObject"); }

// The library does not come here, since UnsafeConstants says that cache lines cannot be written back.
Result<void> write_back(Thread& thread) { return raise_unimplemented(thread, "Unsafe.writebackMemory"); }

const Builtins kUnsafe("jdk/internal/misc/Unsafe", {
                                                       no_registration(),
                                                       builtin<field_offset<false>>("objectFieldOffset0"),
                                                       builtin<named_field_offset>("objectFieldOffset1"),
                                                       builtin<field_offset<true>>("staticFieldOffset0"),
                                                       builtin<static_field_base>("staticFieldBase0"),
                                                       builtin<array_base_offset>("arrayBaseOffset0"),
                                                       builtin<array_index_scale>("arrayIndexScale0"),
                                                       builtin<should_be_initialized>("shouldBeInitialized0"),
                                                       builtin<ensure_initialized>("ensureClassInitialized0"),
                                                       builtin<allocate_instance>("allocateInstance"),
                                                       builtin<define>("defineClass0"),
                                                       builtin<throw_exception>("throwException"),
                                                       builtin<park_current>("park"),
                                                       builtin<unpark_other>("unpark"),
                                                       builtin<load_average>("getLoadAverage0"),
                                                       builtin<uncompressed_object>("getUncompressedObject"),
                                                       builtin<write_back>("writeback0"),
                                                       builtin<write_back>("writebackPreSync0"),
                                                       builtin<write_back>("writebackPostSync0"),
                                                   });

}  // namespace
}  // namespace dewar
