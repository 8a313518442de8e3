// A code object made runnable in this process: its instructions in executable memory, behind its filled slots.
#pragma once

#include "object/class.h"
#include "object/slot.h"
#include "runtime/code/code_object.h"

namespace dewar {

class InstalledCode : Pinned {
 public:
  // Null if the code space is full. The caller is managed, and has filled each slot as its SlotKind says: a ClassId, a
  // Method*, a MethodBody*, a Ref or a function. Slot 0 is the body that was compiled.
  static InstalledCode* install(std::vector<u8> code_object, std::span<const Slot> slots);

  // Null if there is none. Takes no lock.
  static InstalledCode* containing(const u8* pc);

  const u8* entry() const { return entry_; }
  u32 offset_of(const u8* pc) const { return pc - entry_; }
  Slot& slot(u32 index) const { return *reinterpret_cast<Slot*>(entry_ + slot_offset(index)); }
  MethodBody& body_in(u32 index) const { return *pointer_from_bits<MethodBody>(slot(index).bits()); }
  MethodBody& body() const { return body_in(0); }
  const PcDescriptor& descriptor_at(const u8* pc) const { return *find_by_pc(object.pc_descriptors, offset_of(pc)); }

  template <typename Visit>
  void for_each_object(Visit visit) const {
    for (u32 index = 0; index < object.relocations.size(); ++index)
      if (object.relocations[index] == SlotKind::Object) visit(slot(index).ref_slot());
  }

  // Only a full collection frees code, and never while it is New.
  enum class State : u8 { New, InUse, Retired };

  CodeObject object;
  std::atomic<State> state = State::New;
  std::atomic<bool> has_frames;     // Found by the current full collection.
  u32 number = 0;                   // Of the compilation that made it.
  std::atomic<u32> trap_count = 0;  // How often it has given up to the interpreter.
  std::atomic<bool> is_invalid;     // An assumption has failed, so none of it may run again.

 private:
  friend class CodeSpace;

  InstalledCode() = default;

  std::vector<u8> bytes_;
  u8* entry_ = nullptr;
  std::span<u8> memory_;
};

// Between these two, the code's object slots are not roots. The first gives all the code; the second frees some.
std::vector<InstalledCode*> begin_marking_code();
void end_marking_code(std::span<InstalledCode* const> dead);

// Reserves the code space. Stubs go first.
void create_code_space();
u8* allocate_code(size_t size);
size_t allocated_code_bytes();

}  // namespace dewar
