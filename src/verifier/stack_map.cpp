#include "verifier/stack_map.h"

#include "base/text.h"
#include "classfile/bytecodes.h"

namespace dewar::verifier {
namespace {

// The first frame_type of each form.
constexpr u8 kOneStackItem = 64, kReserved = 128, kOneStackItemExtended = 247, kSameExtended = 251, kFull = 255;

// The verification_type_info tags that have no operand, in order; then those that have one.
constexpr Kind kPlainItems[] = {
    Kind::Top, Kind::Int, Kind::Float, Kind::Double, Kind::Long, Kind::Null, Kind::UninitializedThis};
constexpr u8 kObjectItem = 7, kUninitializedItem = 8;

}  // namespace

Result<void> StackMap::decode(std::span<const u8> attribute, const Frame& initial, u32 argument_slots) {
  entries_.clear();
  // HotSpot ignores whatever follows a count of zero.
  if (attribute.empty() || (attribute.size() >= 2 && u16_at(attribute.data()) == 0)) return {};
  links_.clear();
  stacks_.clear();
  max_locals_ = initial.max_locals();
  max_stack_ = initial.max_stack();
  Locals locals;
  for (u32 index = 0; index < argument_slots; ++index) append(locals, initial.local(index));

  ByteReader reader(attribute);
  u32 next_bci = 0;
  for (u16 left = reader.read_u16(); left > 0; --left) {
    const u32 stack_start = stacks_.size();
    const u32 bci = next_bci + TRY(read_frame(reader, locals));
    if (reader.overran()) break;
    if (!layout_.starts_instruction(bci)) return reporter_.reject("StackMapTable error: bad offset");
    entries_.push_back({bci, locals, stack_start, static_cast<u32>(stacks_.size() - stack_start)});
    next_bci = bci + 1;
  }
  if (!reader.ended_exactly()) return reporter_.reject_format("StackMapTable format error: wrong attribute size");
  return {};
}

// Gives the frame's offset_delta.
Result<u32> StackMap::read_frame(ByteReader& reader, Locals& locals) {
  const u8 form = reader.read_u8();
  if (form < kOneStackItem) return form;
  if (form < kReserved) {
    TRY(read_stack(reader, 1));
    return form - kOneStackItem;
  }
  const u16 delta = reader.read_u16();
  if (form < kOneStackItemExtended) return malformed(reader, "reserved frame type");
  if (form == kOneStackItemExtended) {
    TRY(read_stack(reader, 1));
  } else if (form <= kSameExtended) {
    TRY(chop(locals, kSameExtended - form));
  } else if (form < kFull) {
    TRY(read_locals(reader, form - kSameExtended, locals));
  } else {
    locals = {};
    TRY(read_locals(reader, reader.read_u16(), locals));
    TRY(read_stack(reader, reader.read_u16()));
  }
  return delta;
}

Result<Type> StackMap::read_type(ByteReader& reader) {
  const u8 item = reader.read_u8();
  if (item > kUninitializedItem || reader.overran()) return malformed(reader, "bad verification type");
  if (item < kObjectItem) return kPlainItems[item];
  const u16 operand = reader.read_u16();
  if (item == kObjectItem) {
    if (!constants_.has(operand, Tag::Class)) return malformed(reader, "bad class index");
    return types_.class_at(operand);
  }
  if (!layout_.starts_instruction(operand) || static_cast<Bytecode>(reporter_.bytecode[operand]) != Bytecode::new_)
    return malformed(reader, "bad offset for Uninitialized");
  return Type(Kind::Uninitialized, operand);
}

Result<void> StackMap::read_locals(ByteReader& reader, u32 count, Locals& locals) {
  for (; count > 0; --count) {
    const Type type = TRY(read_type(reader));
    if (locals.count + (type.is_category2() ? 2 : 1) > max_locals_) return malformed(reader, "bad type array size");
    append(locals, type);
    if (type.is_category2()) append(locals, type.tail());
  }
  return {};
}

Result<void> StackMap::read_stack(ByteReader& reader, u32 count) {
  const size_t limit = stacks_.size() + max_stack_;
  for (; count > 0; --count) {
    const Type type = TRY(read_type(reader));
    stacks_.push_back(type);
    if (type.is_category2()) stacks_.push_back(type.tail());
    if (stacks_.size() > limit) return malformed(reader, "bad type array size");
  }
  return {};
}

void StackMap::append(Locals& locals, Type type) {
  links_.push_back({type, locals.last, locals.has_uninitialized_this});
  locals.last = links_.size() - 1;
  ++locals.count;
  locals.has_uninitialized_this |= type == Kind::UninitializedThis;
}

Result<void> StackMap::chop(Locals& locals, u32 count) {
  while (count > 0) {
    if (locals.count == 0) return reporter_.reject_format("StackMapTable format error: bad type array size");
    const Link& link = links_[locals.last];
    locals = {link.previous, static_cast<u16>(locals.count - 1), link.follows_uninitialized_this};
    if (!link.type.is_tail()) --count;
  }
  return {};
}

Thrown StackMap::malformed(const ByteReader& reader, const char* complaint) {
  return reporter_.reject_format("StackMapTable format error: %s",
                                 reader.overran() ? "access beyond the end of attribute" : complaint);
}

const StackMap::Entry* StackMap::find(u32 bci) const {
  const auto found = std::ranges::lower_bound(entries_, bci, {}, &Entry::bci);
  return found != entries_.end() && found->bci == bci ? &*found : nullptr;
}

Result<StackMap::Objection> StackMap::compare(const Frame& frame, std::span<const Type> stack, const Entry& target) {
  if (stack.size() != target.stack_depth)
    return std::make_unique<std::string>("Current frame's stack size doesn't match stackmap.");
  for (u32 index = target.locals.count, at = target.locals.last; index-- > 0; at = links_[at].previous) {
    if (!TRY(types_.is_assignable(frame.local(index), links_[at].type)))
      return describe_mismatch("locals", index, frame.local(index), links_[at].type);
  }
  for (u32 index = 0; index < stack.size(); ++index) {
    const Type wanted = stacks_[target.stack_start + index];
    if (!TRY(types_.is_assignable(stack[index], wanted)))
      return describe_mismatch("stack", index, stack[index], wanted);
  }
  if (frame.is_this_uninitialized && !target.locals.has_uninitialized_this)
    return std::make_unique<std::string>("Current frame's flags are not assignable to stack map frame's.");
  return nullptr;
}

StackMap::Objection StackMap::describe_mismatch(const char* place, u32 index, Type found, Type wanted) const {
  return std::make_unique<std::string>(
      format("Type %s (current frame, %s[%u]) is not assignable to %s (stack map, %s[%u])",
             types_.describe(found).c_str(), place, index, types_.describe(wanted).c_str(), place, index));
}

void StackMap::load(const Entry& entry, Frame& frame) const {
  const std::span<Type> locals = frame.replace_locals(entry.locals.count);
  for (u32 index = locals.size(), at = entry.locals.last; index-- > 0; at = links_[at].previous)
    locals[index] = links_[at].type;
  frame.replace_stack(std::span(stacks_).subspan(entry.stack_start, entry.stack_depth));
  frame.is_this_uninitialized = entry.locals.has_uninitialized_this;
}

}  // namespace dewar::verifier
