#include "gc/sizing.h"

#include <algorithm>

namespace dewar::gc {
namespace {

constexpr size_t kSmallestEden = 4 * kMiB;
// What eden may grow to with no live data to justify more. A long run earns a larger allowance by the time that it has
// lost to young collections, so a short one never pays for memory that could save it only milliseconds.
constexpr size_t kLeastEdenAllowance = 16 * kMiB;
constexpr size_t kMostEdenAllowance = 96 * kMiB;
constexpr i64 kNanosToEarnAByte = 4;
constexpr double kGrowEdenAbove = 0.03;
constexpr double kShrinkEdenBelow = 0.01;

constexpr size_t kFirstOldLimit = 32 * kMiB;  // What a program keeps while it starts is mostly kept for good.
// Growth is in proportion to the live data, or to this much if there is less.
constexpr size_t kSmallOldGeneration = 48 * kMiB;
constexpr double kFullCollectionShare = 0.03;
constexpr double kLeastOldGrowth = 0.3;
constexpr double kMostOldGrowth = 1.0;

constexpr double kFutileShare = 0.98;
constexpr u32 kFutileCollectionLimit = 5;

double share_of(Pause pause, i64 since) {
  return static_cast<double>(pause.end - pause.start) / static_cast<double>(std::max<i64>(pause.end - since, 1));
}

}  // namespace

Sizing::Sizing(size_t initial, size_t maximum, size_t fixed_young)
    : initial_(initial),
      maximum_(maximum),
      is_young_fixed_(fixed_young != 0),
      wanted_eden_(is_young_fixed_ ? fixed_young / 5 * 4 : kSmallestEden) {
  set_old_limit(0, kFirstOldLimit);
  fit_eden(0);
}

size_t Sizing::largest_eden(size_t occupied) const {
  const size_t allowance =
      std::clamp<size_t>(young_nanos_ / kNanosToEarnAByte, kLeastEdenAllowance, kMostEdenAllowance);
  return std::min(std::max({allowance, occupied / 2, initial_ / 3}), std::max(maximum_ / 3, kSmallestEden));
}

size_t Sizing::room_beyond(size_t occupied) const { return maximum_ - std::min(occupied, maximum_); }

// Half of the room is left for the survivors, so that a young collection always has somewhere to put them.
void Sizing::fit_eden(size_t occupied) { eden_ = std::min(wanted_eden_, room_beyond(occupied) / 2); }

// Eden shrinks as the heap fills, so the full collection comes while a quarter of the room is still there.
void Sizing::set_old_limit(size_t occupied, size_t headroom) {
  old_limit_ = std::min(std::max(occupied + headroom, initial_ / 3 * 2), occupied + room_beyond(occupied) / 4 * 3);
}

void Sizing::after_young_collection(Pause pause, size_t occupied) {
  young_share_ = (young_share_ + share_of(pause, last_end_)) / 2;
  young_nanos_ += pause.end - pause.start;
  last_end_ = pause.end;
  if (!is_young_fixed_) {
    if (young_share_ > kGrowEdenAbove) wanted_eden_ += wanted_eden_ / 2;
    if (young_share_ < kShrinkEdenBelow) wanted_eden_ -= wanted_eden_ / 8;
    wanted_eden_ = std::clamp(wanted_eden_, kSmallestEden, largest_eden(occupied));
  }
  fit_eden(occupied);
}

void Sizing::after_full_collection(Pause pause, size_t occupied) {
  const double share = share_of(pause, last_full_end_);
  last_end_ = last_full_end_ = pause.end;
  const bool is_futile = share > kFutileShare && occupied > maximum_ - maximum_ / 50;
  futile_collections_ = is_futile ? futile_collections_ + 1 : 0;

  const double growth = std::clamp(kLeastOldGrowth * share / kFullCollectionShare, kLeastOldGrowth, kMostOldGrowth);
  const auto headroom = static_cast<size_t>(growth * static_cast<double>(std::max(occupied, kSmallOldGeneration)));
  set_old_limit(occupied, headroom);
  if (!is_young_fixed_) wanted_eden_ = std::min(wanted_eden_, largest_eden(occupied));
  fit_eden(occupied);
}

size_t Sizing::capacity() const { return std::clamp(old_limit_ + eden_ + survivor_limit(), initial_, maximum_); }

bool Sizing::is_thrashing() const { return futile_collections_ >= kFutileCollectionLimit; }

}  // namespace dewar::gc
