#include "classfile/class_file.h"

#include <limits>

#include "base/flags.h"
#include "base/text.h"

namespace dewar {
namespace {

constexpr u32 kMagic = 0xcafebabe;
constexpr u16 kPreviewMinorVersion = 0xffff;

std::unexpected<FormatError> malformed(std::string message) {
  return std::unexpected(FormatError{FormatError::Kind::Malformed, std::move(message)});
}

std::unexpected<FormatError> truncated() { return malformed("Truncated class file"); }

// Empty if the version is supported (JVMS 4.1).
std::string version_complaint(u16 major, u16 minor, const char* name) {
  if (major < kJava1)
    return format("%s (class file version %u.%u) was compiled with an invalid major version", name, major, minor);
  if (major > kNewestVersion) {
    return format(
        "%s has been compiled by a more recent version of the Java Runtime (class file version %u.%u), this version of "
        "the Java Runtime only recognizes class file versions up to %u.0",
        name, major, minor, kNewestVersion);
  }
  if (major < kJava12 || minor == 0) return {};
  if (minor != kPreviewMinorVersion) {
    return format("%s (class file version %u.%u) was compiled with an invalid non-zero minor version", name, major,
                  minor);
  }
  if (major != kNewestVersion) {
    return format(
        "%s (class file version %u.%u) was compiled with preview features that are unsupported. This version of the "
        "Java Runtime only recognizes preview features for class file version %u.%u",
        name, major, minor, kNewestVersion, kPreviewMinorVersion);
  }
  if (flags::EnablePreview) return {};
  return format(
      "Preview features are not enabled for %s (class file version %u.%u). Try running with '--enable-preview'", name,
      major, minor);
}

// Of the entries whose size is fixed; 0 for Utf8 and for what is no tag.
constexpr size_t constant_size(Tag tag) {
  switch (tag) {
    case Tag::Class:
    case Tag::String:
    case Tag::MethodType:
    case Tag::Module:
    case Tag::Package: return 2;
    case Tag::MethodHandle: return 3;
    case Tag::Integer:
    case Tag::Float:
    case Tag::Fieldref:
    case Tag::Methodref:
    case Tag::InterfaceMethodref:
    case Tag::NameAndType:
    case Tag::Dynamic:
    case Tag::InvokeDynamic: return 4;
    case Tag::Long:
    case Tag::Double: return 8;
    default: return 0;
  }
}

std::expected<void, FormatError> read_constants(ByteReader& reader, ClassFile& file, const char* name) {
  const u16 count = reader.read_u16();
  if (reader.overran()) return truncated();
  if (count == 0) return malformed(format("Illegal constant pool size 0 in class file %s", name));
  file.constant_offsets.resize(count);
  for (u32 index = 1; index < count; ++index) {
    file.constant_offsets[index] = reader.position() - file.bytes.data();
    const auto tag = static_cast<Tag>(reader.read_u8());
    if (tag == Tag::Utf8) {
      reader.skip(reader.read_u16());
      continue;
    }
    const size_t size = constant_size(tag);
    if (reader.overran()) return truncated();
    if (size == 0) return malformed(format("Unknown constant tag %u in class file %s", static_cast<u8>(tag), name));
    reader.skip(size);
    if (size == 8 && ++index == count)
      return malformed(format("Invalid constant pool entry %u in class file %s", index - 1, name));
  }
  return {};
}

std::vector<MemberInfo> read_members(ByteReader& reader) {
  constexpr size_t kSmallestMember = 8;
  const u16 count = reader.read_u16();
  std::vector<MemberInfo> members;
  members.reserve(std::min<size_t>(count, reader.remaining() / kSmallestMember));
  while (members.size() < count && !reader.overran())
    members.push_back({reader.read_u16(), reader.read_u16(), reader.read_u16(), Attributes::read(reader)});
  return members;
}

AccessFlags class_flags(u16 bits, u16 also_defined, u16 major_version) {
  constexpr u16 kDefined = AccessFlags::kPublic | AccessFlags::kFinal | AccessFlags::kSuper | AccessFlags::kInterface |
                           AccessFlags::kAbstract | AccessFlags::kSynthetic | AccessFlags::kAnnotation |
                           AccessFlags::kEnum;
  AccessFlags flags{static_cast<u16>(bits & (kDefined | also_defined))};
  // Early compilers did not mark interfaces as abstract.
  if (flags.is_interface() && major_version < kJava6) flags.bits |= AccessFlags::kAbstract;
  return flags;
}

}  // namespace

std::expected<ClassFile, FormatError> parse_class_file(std::span<const u8> bytes, const char* name) {
  if (bytes.size() > std::numeric_limits<i32>::max()) return malformed(format("Class file %s is over 2 GiB", name));
  ByteReader reader(bytes);
  ClassFile file;
  file.bytes = bytes;
  const u32 magic = reader.read_u32();
  file.minor_version = reader.read_u16();
  file.major_version = reader.read_u16();
  if (reader.overran()) return truncated();
  if (magic != kMagic) return malformed(format("Incompatible magic value %u in class file %s", magic, name));
  if (std::string complaint = version_complaint(file.major_version, file.minor_version, name); !complaint.empty())
    return std::unexpected(FormatError{FormatError::Kind::UnsupportedVersion, std::move(complaint)});

  if (auto constants = read_constants(reader, file, name); !constants) return std::unexpected(constants.error());
  file.access = reader.read_u16();
  file.this_class = reader.read_u16();
  file.super_class = reader.read_u16();
  file.interfaces = IndexTable::read(reader);
  file.fields = read_members(reader);
  file.methods = read_members(reader);
  file.attributes = Attributes::read(reader);
  if (reader.overran()) return truncated();
  if (reader.remaining() != 0) return malformed(format("Extra bytes at the end of class file %s", name));
  return file;
}

AccessFlags ClassFile::class_access() const { return class_flags(access, 0, major_version); }

AccessFlags nested_class_access(const InnerClassRow& row, u16 major_version) {
  return class_flags(row.access, AccessFlags::kPrivate | AccessFlags::kProtected | AccessFlags::kStatic, major_version);
}

AccessFlags ClassFile::method_access(const MemberInfo& method) const {
  constexpr u16 kUndefined =
      AccessFlags::kInterface | AccessFlags::kAnnotation | AccessFlags::kEnum | AccessFlags::kModule;
  if (constants().utf8_at(method.name) == "<clinit>") return {AccessFlags::kStatic};
  return {static_cast<u16>(method.access & ~kUndefined)};
}

AccessFlags ClassFile::field_access(const MemberInfo& field) {
  constexpr u16 kDefined = AccessFlags::kPublic | AccessFlags::kPrivate | AccessFlags::kProtected |
                           AccessFlags::kStatic | AccessFlags::kFinal | AccessFlags::kVolatile |
                           AccessFlags::kTransient | AccessFlags::kSynthetic | AccessFlags::kEnum;
  return {static_cast<u16>(field.access & kDefined)};
}

u16 version_introducing(std::string_view name) {
  if (name == "PermittedSubclasses") return kJava17;
  if (name == "Record") return kJava16;
  if (name == "NestHost" || name == "NestMembers") return kJava11;
  if (name == "BootstrapMethods") return kJava7;
  if (name == "StackMapTable") return kJava6;
  const bool came_with_generics = name == "Signature" || name == "EnclosingMethod" || name == "AnnotationDefault" ||
                                  name == "LocalVariableTypeTable" || name.starts_with("RuntimeVisible") ||
                                  name.starts_with("RuntimeInvisible");
  return came_with_generics ? kJava5 : kJava1;
}

}  // namespace dewar
