#include "diagnostics/frame_locks.h"

#include <map>
#include <optional>

#include "classfile/bytecodes.h"
#include "object/library.h"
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

// Handlers are listed innermost first, and no two of one block cover the same instruction.
void add_claims(std::vector<FrameLock>& locks, const JavaFrame& frame, i32 depth) {
  const auto add = [&](Ref<> object) {
    if (object) locks.push_back({object, depth});
  };
  for (const ExceptionHandler& handler : frame.body->handlers) {
    if (frame.bci < handler.start_bci || frame.bci >= handler.end_bci) continue;
    if (const auto local = local_unlocked_by(*frame.body, handler)) add(frame.reference_in_local(*local));
  }
  if (frame.method().access.is_synchronized()) add(frame.method_lock());
}

void for_each_lock_in(Thread& thread, StackPart part, const std::function<void(Ref<>)>& action) {
  const bool is_carrying = thread.java_thread != thread.carrier_thread;
  if (!is_carrying || part != StackPart::Carrier) for_each_locked_object(thread, action);
  if (is_carrying && part != StackPart::CurrentThread)
    for_each_monitor_owned_by(lib::Thread_tid.get(thread.carrier_thread), action);
}

}  // namespace

std::vector<FrameLock> locks_claimed_by(FrameRange frames, size_t frame_count) {
  std::vector<FrameLock> locks;
  size_t depth = 0;
  walk_java_frames(frames, [&](const JavaFrame& frame) {
    if (depth == frame_count) return false;
    if (is_hidden_frame(frame.method())) return true;
    if (!frame.method().access.is_native()) add_claims(locks, frame, static_cast<i32>(depth));
    depth++;
    return true;
  });
  return locks;
}

std::vector<FrameLock> locks_by_frame(Thread& thread, StackPart part, size_t frame_count) {
  std::map<ReferenceBits, bool> has_frame;
  for_each_lock_in(thread, part, [&](Ref<> object) { has_frame[object.bits()] = false; });
  if (has_frame.empty()) return {};

  std::vector<FrameLock> locks = locks_claimed_by(stack_of(thread, part), frame_count);
  std::erase_if(locks, [&](FrameLock lock) { return !has_frame.contains(lock.object.bits()); });
  for (const FrameLock lock : locks) has_frame[lock.object.bits()] = true;
  for (const auto [bits, is_placed] : has_frame)
    if (!is_placed) locks.push_back({Ref<>::from_bits(bits), FrameLock::kNoFrame});
  return locks;
}

}  // namespace dewar
