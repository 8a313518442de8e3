// Interface calls. A class's dispatch table holds only the methods that have been called on it, so a class that
// implements large interfaces pays nothing for them until then.
#include "runtime/classes/selection.h"

#include "base/text.h"
#include "classfile/names.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/lookup.h"
#include "runtime/classes/origins.h"
#include "runtime/exceptions.h"
#include "runtime/stack/java_frames.h"

namespace dewar {
namespace {

constexpr u32 kSmallestCapacity = 4;

std::mutex tables_lock;

// The entry for `declared`, or the empty one where it belongs.
DispatchTable::Entry& probe(DispatchTable& table, const Method& declared) {
  for (u32 slot = declared.selector;; ++slot) {
    DispatchTable::Entry& entry = table.entries()[slot & table.mask];
    const Method* key = entry.declared.load(std::memory_order_acquire);
    if (key == &declared || key == nullptr) return entry;
  }
}

void insert(DispatchTable& table, Method& declared, Method* target) {
  DispatchTable::Entry& entry = probe(table, declared);
  if (entry.declared.load(std::memory_order_relaxed) != nullptr) return;
  entry.target = target;
  entry.declared.store(&declared, std::memory_order_release);
  ++table.used;
}

// Readers may still be in the old table, so it stays until the class goes.
DispatchTable* grown(const Class& owner, DispatchTable& old) {
  const u32 capacity = std::max(kSmallestCapacity, 2 * (old.mask + 1));
  auto* table = static_cast<DispatchTable*>(
      allocate_metadata(owner, sizeof(DispatchTable) + capacity * sizeof(DispatchTable::Entry)));
  table->mask = capacity - 1;
  for (const DispatchTable::Entry& entry : std::span(old.entries(), old.mask + 1)) {
    if (Method* declared = entry.declared.load(std::memory_order_relaxed)) insert(*table, *declared, entry.target);
  }
  return table;
}

void remember(Class& receiver, Method& declared, Method& target) {
  const std::lock_guard lock(tables_lock);
  DispatchTable* table = receiver.dispatch_table.load(std::memory_order_relaxed);
  if (2 * (table->used + 1) > table->mask + 1) table = grown(receiver, *table);
  insert(*table, declared, &target);
  receiver.dispatch_table.store(table, std::memory_order_release);
}

Thrown raise_abstract_method(Thread& thread, const Class& receiver, const Method& declared, const Method* selected) {
  const std::string signature = source_method_name("", declared.name->view(), declared.descriptor->view());
  std::string message =
      format("Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
             receiver.external_name().c_str(), declared.access.is_abstract() ? "abstract " : "", signature.c_str(),
             describe_kind(*declared.holder), declared.holder->external_name().c_str());
  if (selected != nullptr && selected != &declared)
    message += format(" Selected method is 'abstract %s'.", selected->external_name().c_str());
  return raise(thread, exception::AbstractMethod, "%s", message.c_str());
}

struct CallInProgress {
  Bytecode opcode = Bytecode::nop;
  const ConstantPool* pool = nullptr;
  u16 index = 0;
};

// The instruction of the thread's innermost frame, if that is invokevirtual or invokestatic.
CallInProgress current_call(Thread& thread) {
  CallInProgress found;
  walk_java_frames(thread, [&](const JavaFrame& frame) {
    if (frame.body->bytecode.empty()) return false;
    const Instruction call(frame.body->bytecode, frame.bci);
    if (call.opcode() == Bytecode::invokevirtual || call.opcode() == Bytecode::invokestatic)
      found = {call.opcode(), frame.body->pool, call.pool_index()};
    return false;
  });
  return found;
}

// A method handle's virtual call is its lambda form's call of linkToVirtual.
bool is_at_virtual_call(Thread& thread) {
  const CallInProgress call = current_call(thread);
  if (call.opcode == Bytecode::invokestatic) return call.pool->member_at(call.index).name->view() == "linkToVirtual";
  return call.opcode == Bytecode::invokevirtual;
}

// A call through the virtual table arrives knowing only the method that it selected.
const Method& resolved_for(Thread& thread, Method& selected) {
  const CallInProgress call = current_call(thread);
  if (call.opcode != Bytecode::invokevirtual) return selected;
  const auto [name, descriptor] = call.pool->member_at(call.index);
  const Class* named = resolved_class(*call.pool, call.pool->class_index_at(call.index));
  if (named == nullptr || name != selected.name || descriptor != selected.descriptor) return selected;
  const Method* resolved = lookup_method(*named, name, descriptor);
  return resolved != nullptr ? *resolved : selected;
}

}  // namespace

Method* select_interface_method(Class& receiver, Method& declared) {
  const DispatchTable::Entry& entry = probe(*receiver.dispatch_table.load(std::memory_order_acquire), declared);
  if (entry.declared.load(std::memory_order_acquire) == &declared) return entry.target;
  if (!receiver.is_subtype_of(*declared.holder)) return nullptr;
  Method* selected = select_method(receiver, declared);
  if (selected == nullptr || selected->access.is_abstract() || !selected->access.is_public()) return nullptr;
  remember(receiver, declared, *selected);
  return selected;
}

Result<Method*> select_nonpublic_method(Thread& thread, Class& receiver, Method& declared) {
  Method* selected = receiver.is_subtype_of(*declared.holder) ? select_method(receiver, declared) : nullptr;
  if (selected == nullptr || !is_at_virtual_call(thread)) return raise_selection_error(thread, receiver, declared);
  if (selected->access.is_abstract()) return raise_abstract_method(thread, receiver, declared, selected);
  return selected;
}

Thrown raise_conflicting_defaults(Thread& thread, std::span<Method* const> methods) {
  std::string message = "Conflicting default methods:";
  for (const Method* method : methods)
    message += format(" %s.%s", method->holder->name->c_str(), method->name->c_str());
  return raise(thread, exception::IncompatibleClassChange, "%s", message.c_str());
}

Thrown raise_selection_error(Thread& thread, Class& receiver, Method& declared) {
  if (!receiver.is_subtype_of(*declared.holder)) {
    return raise(thread, exception::IncompatibleClassChange, "Class %s does not implement the requested interface %s",
                 receiver.external_name().c_str(), declared.holder->external_name().c_str());
  }
  if (!declared.holder->is_interface()) {
    const bool has_slot = declared.vtable_index != Method::kNoVtableIndex;
    const Method* selected = has_slot ? receiver.vtable()[declared.vtable_index] : nullptr;
    return raise_abstract_method(thread, receiver, resolved_for(thread, declared),
                                 has_slot && selected->access.is_abstract() ? selected : nullptr);
  }
  const Method* selected = select_method(receiver, declared);
  if (selected != nullptr && !selected->access.is_public()) {
    return raise(
        thread, exception::IllegalAccess, "'%s'",
        source_method_name(receiver.external_name(), declared.name->view(), declared.descriptor->view()).c_str());
  }
  if (selected == nullptr) {
    const std::vector defaults = default_methods(receiver, {declared.name, declared.descriptor});
    if (defaults.size() > 1) return raise_conflicting_defaults(thread, defaults);
  }
  return raise_abstract_method(thread, receiver, declared,
                               selected != nullptr && selected->access.is_abstract() ? selected : nullptr);
}

}  // namespace dewar
