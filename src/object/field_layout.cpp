#include "object/field_layout.h"

#include <vector>

#include "object/class_definition.h"

namespace dewar {
namespace {

class Layout {
 public:
  explicit Layout(const FreeSpace& space) : gaps_(space.gaps.begin(), space.gaps.end()), end_(space.end) {}

  // Places the static fields or the others, and returns the run of references. `first_reference`, if any, leads it.
  ReferenceRun place(std::span<Field> fields, bool statics, const Field* first_reference = nullptr) {
    u32 references = 0;
    u32 sizes = 0;  // They are powers of two, so this is a set.
    for (const Field& field : fields) {
      if (field.access.is_static() != statics) continue;
      if (field.type == BasicType::Reference) {
        ++references;
      } else {
        sizes |= field.size;
      }
    }

    const ReferenceRun run{references != 0 ? reserve(references * kReferenceSize, kReferenceSize) : 0, references};
    u32 next = run.offset + (first_reference != nullptr ? kReferenceSize : 0);
    for (Field& field : fields) {
      if (field.access.is_static() != statics || field.type != BasicType::Reference) continue;
      field.offset = &field == first_reference ? run.offset : std::exchange(next, next + kReferenceSize);
    }

    for (; sizes != 0; sizes -= std::bit_floor(sizes)) {
      for (Field& field : fields) {
        if (field.access.is_static() == statics && field.type != BasicType::Reference &&
            field.size == std::bit_floor(sizes))
          field.offset = reserve(field.size, field.size);
      }
    }
    return run;
  }

  u32 object_size() const { return align_up(end_, kObjectAlignment); }
  FreeSpace free_space(MetadataArena& arena) const { return {arena.copy(gaps_), end_}; }

 private:
  u32 reserve(u32 size, u32 alignment) {
    const auto gap =
        std::ranges::find_if(gaps_, [&](auto free) { return align_up(free.start, alignment) + size <= free.end; });
    const u32 start = gap != gaps_.end() ? gap->start : end_;
    const u32 offset = align_up(start, alignment);
    if (gap == gaps_.end()) {
      end_ = offset + size;
    } else if (gap->start = offset + size; gap->start == gap->end) {
      gaps_.erase(gap);
    }
    if (start != offset) gaps_.push_back({start, offset});
    return offset;
  }

  std::vector<FreeSpace::Gap> gaps_;
  u32 end_;
};

std::span<const ReferenceRun> with_run(std::span<const ReferenceRun> inherited, ReferenceRun run,
                                       MetadataArena& arena) {
  if (run.count == 0) return inherited;
  const bool extends_last =
      !inherited.empty() && inherited.back().offset + inherited.back().count * kReferenceSize == run.offset;
  const std::span runs = arena.make_array<ReferenceRun>(inherited.size() + (extends_last ? 0 : 1));
  std::ranges::copy(inherited, runs.begin());
  if (!extends_last) runs.back().offset = run.offset;
  runs.back().count += run.count;
  return runs;
}

}  // namespace

void lay_out_instance_fields(Class& type, const Field* untraced) {
  ClassDefinition& definition = *type.definition;
  Layout layout(type.super != nullptr ? type.super->definition->free_space : FreeSpace{{}, header::kSize});
  ReferenceRun run = layout.place(type.fields, false, untraced);
  if (untraced != nullptr) run = {static_cast<u32>(run.offset + kReferenceSize), run.count - 1};
  if (type.super != nullptr) type.reference_fields = with_run(type.super->reference_fields, run, *definition.arena);
  type.instance_size = layout.object_size();
  definition.free_space = layout.free_space(*definition.arena);
}

void lay_out_static_fields(Class& type, u32 start) {
  Layout layout(FreeSpace{{}, start});
  type.static_fields = layout.place(type.fields, true);
  type.mirror_size = layout.object_size();
}

}  // namespace dewar
