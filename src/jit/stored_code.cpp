#include "jit/stored_code.h"

#include <charconv>
#include <fstream>
#include <iterator>

#include "base/flags.h"
#include "jit/leaf_functions.h"
#include "object/class_definition.h"
#include "object/library.h"
#include "os/identity.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

namespace dewar::jit {
namespace {

// A file is a sequence of records, a record a sequence of strings, and a string its length and its bytes.
using Record = std::vector<std::string>;
enum RecordField : u8 { kKey, kCodeObject, kClassCount, kFirstName };

std::string encode(const Record& strings) {
  std::string bytes;
  for (const std::string& each : strings) bytes += std::to_string(each.size()) + ':' + each;
  return bytes;
}

// It stops at anything that is cut short.
Record decode(std::string_view bytes) {
  Record strings;
  for (size_t colon = 0; (colon = bytes.find(':')) != std::string_view::npos;) {
    size_t size = 0;
    std::from_chars(bytes.begin(), bytes.begin() + colon, size);
    if (size > bytes.size() - colon - 1) break;
    strings.emplace_back(bytes.substr(colon + 1, size));
    bytes.remove_prefix(colon + 1 + size);
  }
  return strings;
}

std::string hash_of(std::string_view bytes) { return std::to_string(std::hash<std::string_view>{}(bytes)); }

// Layouts and virtual tables depend on the supertypes too.
std::string content_hash(const Class& type) {
  if (type.definition == nullptr) return type.component != nullptr ? content_hash(*type.component) : "";
  const std::span<const u8> file = type.definition->class_file;
  std::string parts = hash_of({reinterpret_cast<const char*>(file.data()), file.size()});
  if (type.super != nullptr) parts += content_hash(*type.super);
  for (const Class* interface : type.interfaces) parts += content_hash(*interface);
  return hash_of(parts);
}

// Code of another build or for another CPU has another key, and is never found.
std::string key_of(const MethodBody& body, i32 entry_bci) {
  return encode({std::string(os::build_id()), std::to_string(arch::cpu_features()), body.method->qualified_name(),
                 std::to_string(entry_bci)});
}

// Names as the compiled method's class would resolve them.
class Names {
 public:
  explicit Names(const MethodBody& body) : loader_(*body.method->holder->loader) {}

  // Empty if it has none.
  Record name_of(SlotValue slot) const {
    switch (slot.kind) {
      case SlotKind::Class: return name_of(class_with_id(slot.bits));
      case SlotKind::Method: return name_of(*pointer_from_bits<Method>(slot.bits));
      case SlotKind::Body: return name_of(*pointer_from_bits<MethodBody>(slot.bits)->method);
      case SlotKind::Object: return name_of(*pointer_from_bits<Ref<>>(slot.bits));
      case SlotKind::Function: return {std::to_string(slot.bits - function_origin())};
    }
    return {};
  }

  Record name_of(const Class& type) const {
    if (type.is_hidden || find(type.name->view()) != &type) return {};
    return {type.name->c_str(), content_hash(type)};
  }

  Class* resolve_class(std::span<const std::string> name) const {
    Class* type = find(name[0]);
    return type != nullptr && content_hash(*type) == name[1] ? type : nullptr;
  }

  // All but strings, which have to be allocated.
  std::optional<Slot> resolve(SlotKind kind, const Record& name) const {
    if (kind == SlotKind::Function) return Slot::from_bits(function_origin() + std::stoull(name[0]));
    Class* type = resolve_class(name);
    if (type == nullptr) return std::nullopt;
    if (kind == SlotKind::Class) return Slot::from_bits(type->id());
    if (kind == SlotKind::Object) return type->mirror();
    Method* method = type->find_method(Symbol::intern(name[2]), Symbol::intern(name[3]));
    return Slot::from_bits(kind == SlotKind::Method ? bits_of_pointer(method) : bits_of_pointer(&method->body()));
  }

 private:
  static u64 function_origin() { return bits_of_pointer(leaf::address_of(leaf::remainder)); }

  Class* find(std::string_view name) const {
    if (name[0] == '[') {
      const std::string_view element = name.substr(1);
      if (element.size() == 1) return &primitive_array_class(basic_type_of(element));
      const Class* component = find(element[0] == 'L' ? element.substr(1, element.size() - 2) : element);
      return component != nullptr ? component->array_class.load() : nullptr;
    }
    Class* type = find_loaded_class(loader_, Symbol::intern(name));
    return type != nullptr || !name.starts_with("java/") ? type
                                                         : find_loaded_class(boot_loader(), Symbol::intern(name));
  }

  Record name_of(const Method& method) const {
    Record name = name_of(*method.holder);
    if (name.empty() || method.kind >= MethodKind::InvokeBasic) return {};
    name.insert(name.end(), {method.name->c_str(), method.descriptor->c_str()});
    return name;
  }

  Record name_of(Ref<> object) const {
    if (&object->type() == lib::Class) return name_of(class_of_mirror(object));
    // Portable code folds no field, so any string in it is a literal.
    return &object->type() == lib::String ? Record{to_utf8(object)} : Record{};
  }

  ClassLoader& loader_;
};

const std::unordered_map<std::string, Record>& stored_records() {
  [[clang::no_destroy]] static const auto records = [] {
    std::unordered_map<std::string, Record> by_key;
    std::ifstream file(flags::ReadCode, std::ios::binary);
    for (const std::string& entry : decode(std::string(std::istreambuf_iterator(file), {}))) {
      const Record sealed = decode(entry);
      if (sealed.size() != 2 || hash_of(sealed[1]) != sealed[0]) continue;
      Record record = decode(sealed[1]);
      by_key[record[kKey]] = record;
    }
    return by_key;
  }();
  return records;
}

}  // namespace

const char* store_code(const Compilation& compilation) {
  const CodeWriter& code = compilation.code();
  const MethodBody& body = *pointer_from_bits<MethodBody>(code.slots[0].bits);
  const Names names(body);
  const std::vector<u8> object = code.sections.serialize();
  const std::vector<Class*>& classes = compilation.runtime().classes;
  Record record{
      key_of(body, code.sections.header.entry_bci), {object.begin(), object.end()}, std::to_string(classes.size())};
  for (const Class* type : classes) record.push_back(encode(names.name_of(*type)));
  for (const SlotValue& slot : code.slots) record.push_back(encode(names.name_of(slot)));
  if (std::ranges::any_of(record, &std::string::empty)) return "it refers to something that has no name";

  [[clang::no_destroy]] static std::ofstream file(flags::WriteCode, std::ios::binary);
  const std::string contents = encode(record);
  file << encode({encode({hash_of(contents), contents})}) << std::flush;
  return file ? nullptr : "the file cannot be written";
}

InstalledCode* admit_stored_code(Thread& thread, MethodBody& body, i32 entry_bci) {
  const auto found = stored_records().find(key_of(body, entry_bci));
  if (found == stored_records().end()) return nullptr;
  const Record& record = found->second;
  const std::vector<u8> bytes(record[kCodeObject].begin(), record[kCodeObject].end());
  CodeObject object;
  if (!object.parse(bytes)) return nullptr;

  const Names names(body);
  const std::span<const std::string> class_names =
      std::span(record).subspan(kFirstName, std::stoul(record[kClassCount]));
  for (const std::string& name : class_names)
    if (names.resolve_class(decode(name)) == nullptr) return nullptr;

  // Interning may move objects, so the strings come first and wait in roots.
  const std::span<const std::string> slot_names = std::span(record).subspan(kFirstName + class_names.size());
  RootSet roots;
  std::vector<const Ref<>*> strings(slot_names.size());
  for (size_t index = 0; index < slot_names.size(); ++index) {
    const Record name = decode(slot_names[index]);
    if (object.relocations[index] != SlotKind::Object || name.size() != 1) continue;
    const Result<Ref<>> string = intern_string(thread, name[0]);
    if (!string.ok()) {
      take_exception(thread);
      return nullptr;
    }
    strings[index] = roots.add(string.value());
  }
  std::vector<Slot> slots;
  for (size_t index = 0; index < slot_names.size(); ++index) {
    const std::optional<Slot> slot = strings[index] != nullptr
                                         ? Slot(*strings[index])
                                         : names.resolve(object.relocations[index], decode(slot_names[index]));
    if (!slot) return nullptr;
    slots.push_back(*slot);
  }
  return InstalledCode::install(bytes, slots);
}

}  // namespace dewar::jit
