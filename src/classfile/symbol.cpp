#include "classfile/symbol.h"

#include <atomic>
#include <cstring>
#include <functional>
#include <mutex>

#include "os/page_chunks.h"

namespace dewar {

// An open-addressed table that readers probe with no lock. Growing it makes a new one and keeps the old, so a reader
// that is left behind can only miss a symbol, and then looks again under the lock.
class SymbolTable {
 public:
  static SymbolTable& instance() {
    [[clang::no_destroy]] static SymbolTable table;
    return table;
  }

  const Symbol* find(std::string_view text, u32 hash) const {
    const Buckets& buckets = *buckets_.load(std::memory_order_acquire);
    for (size_t index = hash;; ++index) {
      const Symbol* symbol = buckets[index & (buckets.size() - 1)].load(std::memory_order_acquire);
      if (symbol == nullptr || (symbol->hash() == hash && symbol->view() == text)) return symbol;
    }
  }

  const Symbol* add(std::string_view text, u32 hash) {
    const std::lock_guard lock(mutex_);
    if (const Symbol* raced = find(text, hash)) return raced;
    if (++count_ > buckets_.load()->size() / 2) grow();
    auto* symbol = new (arena_.allocate(sizeof(Symbol) + text.size() + 1)) Symbol(hash, text.size());
    text.copy(reinterpret_cast<char*>(symbol + 1), text.size());
    place(*buckets_.load(), *symbol);
    return symbol;
  }

 private:
  using Buckets = std::span<std::atomic<const Symbol*>>;
  static constexpr size_t kInitialCapacity = 32 * kKiB;  // Enough to start the class library.

  Buckets* new_buckets(size_t capacity) {
    return arena_.make<Buckets>(arena_.make_array<Buckets::value_type>(capacity));
  }

  static void place(const Buckets& buckets, const Symbol& symbol) {
    const size_t mask = buckets.size() - 1;
    size_t index = symbol.hash() & mask;
    while (buckets[index].load(std::memory_order_relaxed) != nullptr) index = (index + 1) & mask;
    buckets[index].store(&symbol, std::memory_order_release);
  }

  void grow() {
    const Buckets& old = *buckets_.load();
    Buckets* larger = new_buckets(old.size() * 2);
    for (const auto& bucket : old) {
      if (const Symbol* symbol = bucket.load(std::memory_order_relaxed)) place(*larger, *symbol);
    }
    buckets_.store(larger, std::memory_order_release);
  }

  std::mutex mutex_;
  Arena arena_{os::kPageChunks};
  size_t count_ = 0;
  std::atomic<Buckets*> buckets_ = new_buckets(kInitialCapacity);
};

namespace {

u32 hash_of(std::string_view text) { return static_cast<u32>(std::hash<std::string_view>()(text)); }

}  // namespace

const Symbol* Symbol::intern(std::string_view text) {
  SymbolTable& table = SymbolTable::instance();
  const u32 hash = hash_of(text);
  const Symbol* symbol = table.find(text, hash);
  return symbol != nullptr ? symbol : table.add(text, hash);
}

const Symbol* Symbol::find(std::string_view text) { return SymbolTable::instance().find(text, hash_of(text)); }

}  // namespace dewar
