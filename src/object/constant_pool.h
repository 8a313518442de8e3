// The run-time constant pool (JVMS 5.1): the class file's table, and one word for what each entry has become.
// Most entries are never used, so even their text is interned only on demand.
#pragma once

#include <atomic>

#include "classfile/constant_table.h"
#include "classfile/symbol.h"

namespace dewar {

class Class;

struct NameAndType {
  const Symbol* name;
  const Symbol* descriptor;
};

class ConstantPool : public ConstantTable, Pinned {
 public:
  // Null at first, and written once. What it points to depends on the entry's tag.
  using Resolution = std::atomic<void*>;

  ConstantPool(const ConstantTable& table, Class& holder, Resolution* resolutions)
      : ConstantTable(table), holder_(holder), resolutions_(resolutions) {}

  Class& holder() const { return holder_; }
  Resolution& resolution_at(u16 index) const { return resolutions_[index]; }

  // Of a Utf8 entry. Takes at most a leaf lock.
  const Symbol* symbol_at(u16 index) const {
    if (const void* known = resolutions_[index].load(std::memory_order_acquire))
      return static_cast<const Symbol*>(known);
    const Symbol* symbol = Symbol::intern(utf8_at(index));
    resolutions_[index].store(const_cast<Symbol*>(symbol), std::memory_order_release);
    return symbol;
  }

  // Of a Class, String or MethodType entry.
  const Symbol* text_symbol_at(u16 index) const { return symbol_at(text_index_at(index)); }

  // Of a NameAndType entry.
  NameAndType name_and_type_at(u16 index) const {
    return {symbol_at(name_index_at(index)), symbol_at(descriptor_index_at(index))};
  }
  // Of an entry that refers to one.
  NameAndType member_at(u16 index) const { return name_and_type_at(name_and_type_index_at(index)); }

 private:
  Class& holder_;
  Resolution* resolutions_;
};

}  // namespace dewar
