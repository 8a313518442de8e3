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
  // A copy, unless the bytes are in the mapped runtime image.
  static ClassBytes lasting(std::span<const u8> bytes);

  std::span<const u8> view;
  std::unique_ptr<u8[]> storage;  // Null if `view` lasts as long as the process.
  bool is_from_image = false;
};

struct BootClassFile {
  ClassBytes bytes;
  const Symbol* location;
};

// On failure, returns what to tell the user.
[[nodiscard]] std::string open_boot_path(const std::string& java_home, const std::string& append_path);

std::string runtime_image_path();
// All of lib/modules, mapped on first use. Empty if that fails.
std::span<const u8> mapped_runtime_image();

std::optional<BootClassFile> find_boot_class_file(Thread& thread, std::string_view class_name);

}  // namespace dewar
