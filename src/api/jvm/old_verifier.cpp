// Runs libverify, the JDK's verifier for class files older than version 50, and answers what it asks about a class. All
// the text that it is given belongs to symbols.
#include <algorithm>

#include "api/jni/environment.h"
#include "api/jni/handles.h"
#include "api/startup/life_cycle.h"
#include "object/class_definition.h"
#include "object/constant_pool.h"
#include "os/dynamic_library.h"
#include "runtime/classes/verification.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

struct ExceptionTableEntry {
  jint start_bci;
  jint end_bci;
  jint handler_bci;
  jint catch_type;
};

// Metadata does not move, so only finding it needs the thread to be managed.
Class& type_of(JNIEnv* env, jclass mirror) {
  Class* type = nullptr;
  in_vm(env, [&](Thread&) { type = &class_of(mirror); });
  return *type;
}

ConstantPool& pool_of(JNIEnv* env, jclass mirror) { return *type_of(env, mirror).pool; }

Method& method_at(JNIEnv* env, jclass mirror, jint index) { return type_of(env, mirror).methods[index]; }

IndexTable exceptions_of(const Method& method) { return IndexTable(method.attribute("Exceptions").data()); }

const char* named_class_at(const ConstantPool& pool, jint index) {
  return pool.text_symbol_at(pool.class_index_at(index))->c_str();
}

jint modifiers_of(const Member* member) { return member != nullptr ? member->access.bits : -1; }

enum class Verdict : jboolean { Unverifiable, Accepted, OutOfMemory, Malformed };
using Verifier = Verdict(JNIEnv* env, jclass mirror, char* message, jint capacity, jint major_version);
constexpr size_t kMessageCapacity = 1024;

// Null if the JDK lacks it.
Verifier* load_verifier() {
  os::Library* library = os::open_library(jdk_library_path("verify").c_str());
  return library != nullptr ? os::find_function<Verifier>(library, "VerifyClassForMajorVersion") : nullptr;
}

Verdict run_verifier(Thread& thread, Class& type, std::span<char> message) {
  const SafeRegion native(thread);
  static Verifier* const verifier = load_verifier();
  if (verifier == nullptr) {
    std::string_view("Could not link verifier").copy(message.data(), message.size() - 1);
    return Verdict::Unverifiable;
  }
  return verifier(env_of(thread), reinterpret_cast<jclass>(type.mirror_slot), message.data(),
                  static_cast<jint>(message.size()), type.definition->major_version);
}

}  // namespace

Result<void> verify_by_type_inference(Thread& thread, Class& type) {
  std::string message(kMessageCapacity + type.name->view().size(), '\0');
  thread.jni->open_native_frame();
  const Verdict verdict = run_verifier(thread, type, message);
  thread.jni->close_native_frame();
  if (thread.pending_exception) return Thrown{};
  if (verdict == Verdict::Accepted) return {};
  if (verdict == Verdict::OutOfMemory) return raise_out_of_memory(thread, message.c_str());
  return raise(thread, verdict == Verdict::Malformed ? exception::ClassFormat : exception::Verify, "%s",
               message.c_str());
}

JVM_EXPORT const char* JVM_GetClassNameUTF(JNIEnv* env, jclass mirror) { return type_of(env, mirror).name->c_str(); }

JVM_EXPORT void JVM_ReleaseUTF(const char*) {}

JVM_EXPORT jboolean JVM_IsSameClassPackage(JNIEnv* env, jclass first, jclass second) {
  return type_of(env, first).package == type_of(env, second).package;
}

JVM_EXPORT jint JVM_GetClassCPEntriesCount(JNIEnv* env, jclass mirror) {
  const ConstantPool* pool = type_of(env, mirror).pool;
  return pool != nullptr ? static_cast<jint>(pool->size()) : 0;
}

JVM_EXPORT void JVM_GetClassCPTypes(JNIEnv* env, jclass mirror, unsigned char* tags) {
  const ConstantPool* pool = type_of(env, mirror).pool;
  for (u32 index = 0; pool != nullptr && index < pool->size(); ++index) tags[index] = pool->tag_number_at(index);
}

JVM_EXPORT jint JVM_GetClassFieldsCount(JNIEnv* env, jclass mirror) {
  return static_cast<jint>(std::ranges::count_if(
      type_of(env, mirror).fields, [](const Field& field) { return !field.hints.has(Hints::kInjected); }));
}

JVM_EXPORT jint JVM_GetFieldIxModifiers(JNIEnv* env, jclass mirror, jint index) {
  return type_of(env, mirror).fields[index].access.bits;
}

JVM_EXPORT jint JVM_GetClassMethodsCount(JNIEnv* env, jclass mirror) {
  return static_cast<jint>(type_of(env, mirror).methods.size());
}

JVM_EXPORT jint JVM_GetMethodIxModifiers(JNIEnv* env, jclass mirror, jint index) {
  return method_at(env, mirror, index).access.bits;
}

JVM_EXPORT const char* JVM_GetMethodIxNameUTF(JNIEnv* env, jclass mirror, jint index) {
  return method_at(env, mirror, index).name->c_str();
}

JVM_EXPORT const char* JVM_GetMethodIxSignatureUTF(JNIEnv* env, jclass mirror, jint index) {
  return method_at(env, mirror, index).descriptor->c_str();
}

JVM_EXPORT jboolean JVM_IsConstructorIx(JNIEnv* env, jclass mirror, jint index) {
  return method_at(env, mirror, index).is_constructor();
}

// Dewar adds no methods to a class.
JVM_EXPORT jboolean JVM_IsVMGeneratedMethodIx(JNIEnv*, jclass, jint) { return JNI_FALSE; }

JVM_EXPORT jint JVM_GetMethodIxArgsSize(JNIEnv* env, jclass mirror, jint index) {
  return method_at(env, mirror, index).argument_slots;
}

JVM_EXPORT jint JVM_GetMethodIxLocalsCount(JNIEnv* env, jclass mirror, jint index) {
  return method_at(env, mirror, index).body().max_locals;
}

JVM_EXPORT jint JVM_GetMethodIxMaxStack(JNIEnv* env, jclass mirror, jint index) {
  return method_at(env, mirror, index).body().max_stack;
}

JVM_EXPORT jint JVM_GetMethodIxByteCodeLength(JNIEnv* env, jclass mirror, jint index) {
  return static_cast<jint>(method_at(env, mirror, index).body().bytecode.size());
}

JVM_EXPORT void JVM_GetMethodIxByteCode(JNIEnv* env, jclass mirror, jint index, unsigned char* code) {
  std::ranges::copy(method_at(env, mirror, index).body().bytecode, code);
}

JVM_EXPORT jint JVM_GetMethodIxExceptionsCount(JNIEnv* env, jclass mirror, jint index) {
  return exceptions_of(method_at(env, mirror, index)).size();
}

JVM_EXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv* env, jclass mirror, jint index, unsigned short* indexes) {
  for (const u16 exception : exceptions_of(method_at(env, mirror, index))) *indexes++ = exception;
}

JVM_EXPORT jint JVM_GetMethodIxExceptionTableLength(JNIEnv* env, jclass mirror, jint index) {
  return static_cast<jint>(method_at(env, mirror, index).body().handlers.size());
}

JVM_EXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv* env, jclass mirror, jint index, jint position,
                                                   ExceptionTableEntry* entry) {
  const ExceptionHandler& handler = method_at(env, mirror, index).body().handlers[position];
  *entry = {handler.start_bci, handler.end_bci, handler.handler_bci, handler.catch_type};
}

JVM_EXPORT const char* JVM_GetCPClassNameUTF(JNIEnv* env, jclass mirror, jint index) {
  return pool_of(env, mirror).text_symbol_at(index)->c_str();
}

JVM_EXPORT const char* JVM_GetCPFieldClassNameUTF(JNIEnv* env, jclass mirror, jint index) {
  return named_class_at(pool_of(env, mirror), index);
}

JVM_EXPORT const char* JVM_GetCPMethodClassNameUTF(JNIEnv* env, jclass mirror, jint index) {
  return named_class_at(pool_of(env, mirror), index);
}

JVM_EXPORT const char* JVM_GetCPFieldNameUTF(JNIEnv* env, jclass mirror, jint index) {
  return pool_of(env, mirror).member_at(index).name->c_str();
}

JVM_EXPORT const char* JVM_GetCPMethodNameUTF(JNIEnv* env, jclass mirror, jint index) {
  return pool_of(env, mirror).member_at(index).name->c_str();
}

JVM_EXPORT const char* JVM_GetCPFieldSignatureUTF(JNIEnv* env, jclass mirror, jint index) {
  return pool_of(env, mirror).member_at(index).descriptor->c_str();
}

JVM_EXPORT const char* JVM_GetCPMethodSignatureUTF(JNIEnv* env, jclass mirror, jint index) {
  return pool_of(env, mirror).member_at(index).descriptor->c_str();
}

JVM_EXPORT jint JVM_GetCPFieldModifiers(JNIEnv* env, jclass mirror, jint index, jclass holder) {
  const auto [name, descriptor] = pool_of(env, mirror).member_at(index);
  return modifiers_of(type_of(env, holder).find_field(name, descriptor));
}

JVM_EXPORT jint JVM_GetCPMethodModifiers(JNIEnv* env, jclass mirror, jint index, jclass holder) {
  const auto [name, descriptor] = pool_of(env, mirror).member_at(index);
  return modifiers_of(type_of(env, holder).find_method(name, descriptor));
}

}  // namespace dewar
