// Where the boot loader finds class files: a module's patches, then the JDK's image; and for a package that is in no
// module, -Xbootclasspath/a.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "classfile/symbol.h"

namespace dewar {

class Thread;

struct ClassBytes {
  static ClassBytes copy_of(std::span<const u8> bytes);

  std::span<const u8> view;
  std::unique_ptr<u8[]> storage;  // Null if `view` lasts as long as the process.
};

struct BootClassFile {
  ClassBytes bytes;
  const Symbol* location;
  bool is_from_image;
};

// On failure, returns what to tell the user.
[[nodiscard]] std::string open_boot_path(const std::string& java_home, const std::string& append_path);

std::optional<BootClassFile> find_boot_class_file(Thread& thread, std::string_view class_name);

}  // namespace dewar
