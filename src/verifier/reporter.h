// Where the verifier has got to, and why it stopped. Each message's first line is the one that users of HotSpot know.
#pragma once

#include "verifier/type_system.h"

namespace dewar::verifier {

class Reporter : Pinned {
 public:
  Reporter(const ClassFile& file, const TypeSystem& types) : file_(file), types_(types) {}

  [[gnu::cold, gnu::format(printf, 2, 3)]] Thrown reject(const char* pattern, ...);
  [[gnu::cold, gnu::format(printf, 2, 3)]] Thrown reject_format(const char* pattern, ...);
  // These add a reason to the rejection that is their first argument.
  [[gnu::cold]] Thrown because(Thrown rejected, std::string_view reason);
  [[gnu::cold]] Thrown because_mismatch(Thrown rejected, Type found, Type wanted);

  std::string class_name() const { return text(file_.constants().text_index_at(file_.this_class)); }
  Rejection take() { return std::move(rejection_); }

  const MemberInfo* method = nullptr;
  std::span<const u8> bytecode;
  u32 bci = 0;

 private:
  std::string text(u16 index) const { return std::string(file_.constants().utf8_at(index)); }
  std::string method_name() const { return class_name() + "." + text(method->name) + text(method->descriptor); }

  const ClassFile& file_;
  const TypeSystem& types_;
  Rejection rejection_;
};

}  // namespace dewar::verifier
