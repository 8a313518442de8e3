#include "runtime/strings.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <vector>

#include "gc/root_set.h"
#include "object/library.h"
#include "runtime/allocation.h"

namespace dewar {
namespace {

enum class Coder : i8 { Latin1, Utf16 };

// A string's contents as the library stores them. It uses Latin-1 whenever it can, so equal strings have equal bytes.
struct Contents {
  bool operator==(const Contents&) const = default;

  Coder coder;
  std::string_view bytes;
};

Contents contents_of(Ref<> string) {
  const Ref<ByteArray> value = lib::String_value.get(string);
  return {static_cast<Coder>(lib::String_coder.get(string)),
          {reinterpret_cast<const char*>(value->data()), static_cast<size_t>(value->length)}};
}

// Whether the text means the same as Latin-1 and as UTF-8.
bool is_ascii(std::string_view text) {
  u8 all_bits = 0;
  for (const char byte : text) all_bits |= byte;
  return all_bits < 0x80;
}

template <typename Action>
Result<Ref<>> with_contents(std::u16string_view text, Action action) {
  if (std::ranges::any_of(text, [](char16_t unit) { return unit > 0xff; }))
    return action(Contents{Coder::Utf16, {reinterpret_cast<const char*>(text.data()), text.size() * 2}});
  const std::string narrowed(text.begin(), text.end());
  return action(Contents{Coder::Latin1, narrowed});
}

template <typename Action>
Result<Ref<>> with_contents(std::string_view text, Action action) {
  return is_ascii(text) ? action(Contents{Coder::Latin1, text}) : with_contents(decode_utf8(text), action);
}

// `contents` is outside the heap.
Result<Ref<>> make_string(Thread& thread, Contents contents) {
  const std::span bytes(reinterpret_cast<const u8*>(contents.bytes.data()), contents.bytes.size());
  const Root value(thread, TRY(new_byte_array(thread, bytes)));
  const Ref<> string = TRY(new_instance(thread, *lib::String));
  lib::String_value.set(string, value.get());
  lib::String_coder.set(string, static_cast<i8>(contents.coder));
  return string;
}

// An open-addressed table over weak roots. The collector sees only the roots, and in a young collection only the recent
// ones; entries whose strings have died are dropped when the table is next rebuilt.
class InternTable {
 public:
  // Adds `candidate`, unless it is null, if there is no equal string yet.
  Ref<> find_or_add(Contents contents, Ref<> candidate) {
    const auto hash = static_cast<u32>(std::hash<std::string_view>{}(contents.bytes));
    const std::scoped_lock lock(mutex_);
    const size_t mask = entries_.size() - 1;
    size_t index = hash & mask;
    for (; entries_[index].slot != nullptr; index = (index + 1) & mask) {
      const Entry entry = entries_[index];
      if (entry.hash == hash && *entry.slot && contents_of(*entry.slot) == contents) return *entry.slot;
    }
    if (candidate) {
      entries_[index] = {strings_.add(candidate), hash};
      if (++used_ > entries_.size() / 4 * 3) rebuild();
    }
    return candidate;
  }

 private:
  static constexpr size_t kMinimumCapacity = 2048;

  struct [[gnu::packed]] Entry {
    Ref<>* slot;
    u32 hash;
  };

  void rebuild() {
    used_ = std::ranges::count_if(entries_, [](Entry entry) { return entry.slot != nullptr && *entry.slot; });
    const size_t capacity = std::max(kMinimumCapacity, std::bit_ceil(used_ * 2));
    for (const Entry entry : std::exchange(entries_, std::vector<Entry>(capacity))) {
      if (entry.slot == nullptr) continue;
      if (*entry.slot) {
        insert(entry);
      } else {
        strings_.remove(entry.slot);
      }
    }
  }

  void insert(Entry entry) {
    const size_t mask = entries_.size() - 1;
    size_t index = entry.hash & mask;
    while (entries_[index].slot != nullptr) index = (index + 1) & mask;
    entries_[index] = entry;
  }

  std::mutex mutex_;  // Only the root set's own lock is taken under it.
  RootSet strings_{RootSet::Strength::Weak};
  std::vector<Entry> entries_{kMinimumCapacity};
  size_t used_ = 0;
};

InternTable& intern_table() {
  [[clang::no_destroy]] static InternTable table;
  return table;
}

// The length of the well-formed sequence that starts the text, or 1 if there is none.
size_t sequence_length(std::string_view text) {
  const size_t length = std::countl_one(static_cast<u8>(text[0]));
  if (length < 2 || length > 4 || length > text.size()) return 1;
  const auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };
  return std::ranges::all_of(text.substr(1, length - 1), continues) ? length : 1;
}

}  // namespace

Result<Ref<>> new_string(Thread& thread, std::string_view text) {
  return with_contents(text, [&](Contents contents) { return make_string(thread, contents); });
}

Result<Ref<>> new_string(Thread& thread, std::u16string_view text) {
  return with_contents(text, [&](Contents contents) { return make_string(thread, contents); });
}

Result<Ref<>> intern_string(Thread& thread, std::string_view text) {
  return with_contents(text, [&](Contents contents) -> Result<Ref<>> {
    if (const Ref<> known = intern_table().find_or_add(contents, nullptr)) return known;
    return intern_string(TRY(make_string(thread, contents)));
  });
}

Ref<> intern_string(Ref<> string) { return intern_table().find_or_add(contents_of(string), string); }

i32 string_length(Ref<> string) { return lib::String_value.get(string)->length >> lib::String_coder.get(string); }

std::string to_utf8(Ref<> string) {
  const auto [coder, bytes] = contents_of(string);
  if (coder == Coder::Latin1 && is_ascii(bytes) && !bytes.contains('\0')) return std::string(bytes);
  return encode_utf8(to_utf16(string));
}

std::u16string to_utf16(Ref<> string) { return to_utf16(string, 0, string_length(string)); }

std::u16string to_utf16(Ref<> string, i32 start, i32 length) {
  const auto [coder, bytes] = contents_of(string);
  if (coder == Coder::Utf16)
    return {reinterpret_cast<const char16_t*>(bytes.data()) + start, static_cast<size_t>(length)};
  const u8* first = reinterpret_cast<const u8*>(bytes.data()) + start;
  return {first, first + length};
}

// JVMS 4.4.7: NUL takes two bytes, and each half of a surrogate pair takes three.
std::string encode_utf8(std::u16string_view text) {
  std::string encoded;
  encoded.reserve(text.size());
  const auto add = [&](u32 byte) { encoded.push_back(static_cast<char>(byte)); };
  for (const u32 unit : text) {
    if (unit != 0 && unit < 0x80) {
      add(unit);
      continue;
    }
    if (unit < 0x800) {
      add(0xc0 | unit >> 6);
    } else {
      add(0xe0 | unit >> 12);
      add(0x80 | (unit >> 6 & 0x3f));
    }
    add(0x80 | (unit & 0x3f));
  }
  return encoded;
}

std::u16string decode_utf8(std::string_view text) {
  std::u16string decoded;
  decoded.reserve(text.size());
  while (!text.empty()) {
    const size_t length = sequence_length(text);
    u32 code = static_cast<u8>(text[0]) & (length == 1 ? 0xff : 0x7f >> length);
    for (const char byte : text.substr(1, length - 1)) code = code << 6 | (byte & 0x3f);
    if (code > 0xffff) {
      decoded.push_back(static_cast<char16_t>(0xd800 | ((code - 0x10000) >> 10 & 0x3ff)));
      code = 0xdc00 | (code & 0x3ff);
    }
    decoded.push_back(static_cast<char16_t>(code));
    text.remove_prefix(length);
  }
  return decoded;
}

}  // namespace dewar
