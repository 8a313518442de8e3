#include "diagnostics/frame_locks.h"

#include <map>
#include <optional>

#include "classfile/bytecodes.h"
#include "jit/materialization.h"
#include "runtime/backtrace.h"
#include "runtime/threads/monitors.h"

namespace dewar {
namespace {

// The handler of a synchronized block may put the exception aside, and then unlocks an object that is kept in a local.
std::optional<u32> local_unlocked_by(const MethodBody& body, const ExceptionHandler& handler) {
  Instruction load(body.bytecode, handler.handler_bci);
  if (load.opcode() == Bytecode::astore) load = Instruction(body.bytecode, load.next_bci());
  if (load.opcode() != Bytecode::aload) return std::nullopt;
  const bool unlocks = Instruction(body.bytecode, load.next_bci()).opcode() == Bytecode::monitorexit;
  return unlocks ? std::optional(load.local()) : std::nullopt;
}

// Positions are those of FrameValue. The result is only fit for comparing: it is whatever the frame has there.
Ref<> value_at(const JavaFrame& frame, u32 position) {
  if (frame.interpreted != nullptr) {
    if (position == FrameValue::kLockPosition) return frame.interpreted->lock;
    return frame.interpreted->locals()[position - FrameValue::kFirstLocalPosition].ref();
  }
  const StackWalker& walker = *frame.compiled;
  FrameValueReader values(&walker.code().object.values[walker.descriptor().values]);
  for (u32 inner = 0; inner < frame.inlined_callees; inner++) values.skip_list();
  for (FrameValue value; values.read(value);) {
    if (value.where == FrameValue::Where::Virtual) {
      values.skip_list();
    } else if (value.position == position) {
      return jit::FrameValues(walker).value_of(value, values).ref();
    }
  }
  return nullptr;
}

// Handlers are listed innermost first, and no two of one block cover the same instruction.
std::vector<u32> lock_positions(const JavaFrame& frame) {
  std::vector<u32> positions;
  for (const ExceptionHandler& handler : frame.body->handlers) {
    if (frame.bci < handler.start_bci || frame.bci >= handler.end_bci) continue;
    if (const auto local = local_unlocked_by(*frame.body, handler))
      positions.push_back(FrameValue::kFirstLocalPosition + *local);
  }
  if (frame.method().access.is_synchronized()) positions.push_back(FrameValue::kLockPosition);
  return positions;
}

}  // namespace

std::vector<FrameLock> locks_by_frame(Thread& thread, StackPart part, size_t frame_count) {
  std::map<ReferenceBits, bool> has_frame;
  for_each_locked_object(thread, [&](Ref<> object) { has_frame[object.bits()] = false; });
  if (has_frame.empty()) return {};

  std::vector<FrameLock> locks;
  size_t depth = 0;
  const auto visit = [&](const JavaFrame& frame) {
    if (depth == frame_count) return false;
    if (is_hidden_frame(frame.method())) return true;
    if (!frame.method().access.is_native()) {
      for (const u32 position : lock_positions(frame)) {
        const Ref<> object = value_at(frame, position);
        const auto held = has_frame.find(object.bits());
        if (held == has_frame.end()) continue;  // The frame is waiting for it, or in it.
        held->second = true;
        locks.push_back({object, static_cast<i32>(depth)});
      }
    }
    depth++;
    return true;
  };
  walk_java_frames(thread, visit, part);
  for (const auto [bits, is_placed] : has_frame)
    if (!is_placed) locks.push_back({Ref<>::from_bits(bits), FrameLock::kNoFrame});
  return locks;
}

}  // namespace dewar
