// A method's StackMapTable (JVMS 4.7.4), decoded.
//
// Frames share their locals as the attribute does: each local links to the one before it, so that a frame is only its
// last local. The table therefore grows with the attribute, not with frames times locals.
#pragma once

#include <memory>

#include "verifier/code_layout.h"
#include "verifier/frame.h"

namespace dewar::verifier {

class StackMap : Pinned {
 public:
  struct Locals {
    u32 last = 0;
    u16 count = 0;
    bool has_uninitialized_this = false;
  };
  struct Entry {
    u32 bci;
    Locals locals;
    u32 stack_start;
    u32 stack_depth;
  };

  StackMap(const ConstantTable& constants, TypeSystem& types, const CodeLayout& layout, Reporter& reporter)
      : constants_(constants), types_(types), layout_(layout), reporter_(reporter) {}

  // `initial` is the frame on entry, with its `argument_slots` locals. `attribute` has null data if there is none.
  Result<void> decode(std::span<const u8> attribute, const Frame& initial, u32 argument_slots);

  // By ascending bci.
  std::span<const Entry> entries() const { return entries_; }
  // Null if there is none.
  const Entry* find(u32 bci) const;

  // Empty if `frame`, with `stack` for its own, may flow to `target`. Otherwise, why not.
  using Objection = std::unique_ptr<std::string>;
  Result<Objection> compare(const Frame& frame, std::span<const Type> stack, const Entry& target);
  void load(const Entry& entry, Frame& frame) const;

 private:
  struct Link {
    Type type;
    u32 previous;
    bool follows_uninitialized_this;
  };

  Result<u32> read_frame(ByteReader& reader, Locals& locals);
  Result<Type> read_type(ByteReader& reader);
  Result<void> read_locals(ByteReader& reader, u32 count, Locals& locals);
  Result<void> read_stack(ByteReader& reader, u32 count);
  void append(Locals& locals, Type type);
  Result<void> chop(Locals& locals, u32 count);
  Thrown malformed(const ByteReader& reader, const char* complaint);
  [[gnu::cold]] Objection describe_mismatch(const char* place, u32 index, Type found, Type wanted) const;

  const ConstantTable constants_;
  TypeSystem& types_;
  const CodeLayout& layout_;
  Reporter& reporter_;
  u16 max_locals_ = 0;
  u16 max_stack_ = 0;
  std::vector<Entry> entries_;
  std::vector<Link> links_;
  std::vector<Type> stacks_;
};

}  // namespace dewar::verifier
