#include "runtime/classes/boot_path.h"

#include <cstdio>
#include <filesystem>
#include <list>
#include <map>
#include <mutex>
#include <ranges>

#include "base/text.h"
#include "classfile/names.h"
#include "os/dynamic_library.h"
#include "os/mapped_file.h"
#include "os/paths.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/options.h"

namespace dewar {
namespace {

[[clang::no_destroy]] std::string library_folder;

os::Library* open_jdk_library(std::string_view name) {
  return os::open_library((library_folder + os::library_file_name(name)).c_str());
}

ClassBytes uninitialized_bytes(size_t size) {
  ClassBytes bytes{.storage = std::make_unique_for_overwrite<u8[]>(size)};
  bytes.view = {bytes.storage.get(), size};
  return bytes;
}

// lib/modules, through libjimage, which copies. Using the classes in place is quicker, but the system maps their
// neighbours too, and the boot loader's are scattered: that takes more resident memory than the copies do.
class Image {
 public:
  std::string open() {
    os::Library* library = open_jdk_library("jimage");
    if (library == nullptr) return format("Unable to load the jimage library: %s", os::library_error());
    find_ = os::find_function<Find>(library, "JIMAGE_FindResource");
    read_ = os::find_function<Read>(library, "JIMAGE_GetResource");
    const std::string path = runtime_image_path();
    i32 error = 0;
    file_ = os::find_function<Open>(library, "JIMAGE_Open")(path.c_str(), &error);
    return file_ != nullptr ? "" : format("Unable to open the runtime image %s (error %d)", path.c_str(), error);
  }

  std::optional<ClassBytes> read(const Symbol* module, const std::string& path) const {
    i64 size = 0;
    const i64 location = find_(file_, module->c_str(), "", path.c_str(), &size);
    if (location == 0) return std::nullopt;
    const std::span bytes = boot_loader().metadata.make_array<u8>(size);
    read_(file_, location, bytes.data(), size);
    return ClassBytes{.view = bytes, .is_from_image = true};
  }

 private:
  using Open = void*(const char* path, i32* error);
  using Find = i64(void* file, const char* module, const char* version, const char* path, i64* size);
  using Read = i64(void* file, i64 location, u8* buffer, i64 size);

  void* file_ = nullptr;
  Find* find_ = nullptr;
  Read* read_ = nullptr;
};

// A folder or a jar. One that cannot be opened has no classes, as on the class path.
class PathEntry : Pinned {
 public:
  explicit PathEntry(std::string_view path) : path_(Symbol::intern(path)) {}

  const Symbol* path() const { return path_; }

  std::optional<ClassBytes> read(const std::string& name) {
    std::call_once(opened_, [this] { open_jar(); });
    return jar_ != nullptr ? read_from_jar(name) : read_from_folder(name);
  }

 private:
  using Open = void*(const char* path, char** error);
  using Find = void*(void* jar, const char* name, i32* size, i32* name_length);
  using Read = u8(void* jar, void* entry, u8* buffer, char* name);

  void open_jar() {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path_->view(), error)) return;
    zip_ = open_jdk_library("zip");
    char* message = nullptr;
    if (zip_ != nullptr) jar_ = os::find_function<Open>(zip_, "ZIP_Open")(path_->c_str(), &message);
  }

  std::optional<ClassBytes> read_from_jar(const std::string& name) const {
    i32 size = 0;
    i32 name_length = 0;
    void* entry = os::find_function<Find>(zip_, "ZIP_FindEntry")(jar_, name.c_str(), &size, &name_length);
    if (entry == nullptr || size < 0) return std::nullopt;
    ClassBytes bytes = uninitialized_bytes(size);
    std::string entry_name(name_length + 1, '\0');
    if (os::find_function<Read>(zip_, "ZIP_ReadEntry")(jar_, entry, bytes.storage.get(), entry_name.data()) == 0)
      return std::nullopt;
    return bytes;
  }

  std::optional<ClassBytes> read_from_folder(const std::string& name) const {
    const std::string path = std::string(path_->view()) + "/" + name;
    std::error_code error;
    const size_t size = std::filesystem::file_size(path, error);
    std::FILE* file = error ? nullptr : std::fopen(path.c_str(), "rb");
    if (file == nullptr) return std::nullopt;
    ClassBytes bytes = uninitialized_bytes(size);
    bytes.view = bytes.view.first(std::fread(bytes.storage.get(), 1, size, file));
    std::fclose(file);
    return bytes;
  }

  const Symbol* path_;
  std::once_flag opened_;
  os::Library* zip_ = nullptr;
  void* jar_ = nullptr;
};

class SearchPath {
 public:
  void append(std::string_view list) {
    for (const auto entry : std::views::split(list, os::kPathSeparator)) {
      if (!entry.empty()) entries_.emplace_back(std::string_view(entry.begin(), entry.end()));
    }
  }

  std::optional<BootClassFile> find(Thread& thread, const std::string& name) {
    for (PathEntry& entry : entries_) {
      const SafeRegion safe(thread);
      if (std::optional bytes = entry.read(name)) return BootClassFile{std::move(*bytes), entry.path()};
    }
    return std::nullopt;
  }

 private:
  std::list<PathEntry> entries_;
};

// All are complete before a second thread exists.
Image image;
[[clang::no_destroy]] SearchPath appended_path;
[[clang::no_destroy]] std::map<const Symbol*, SearchPath> patches;

std::optional<BootClassFile> find_in_module(Thread& thread, const Module& module, const std::string& path) {
  if (const auto patch = patches.find(module.name); patch != patches.end()) {
    if (std::optional file = patch->second.find(thread, path)) return file;
  }
  std::optional bytes = image.read(module.name, path);
  if (!bytes) return std::nullopt;
  static const Symbol* const kBaseLocation = Symbol::intern("jrt:/java.base");
  return BootClassFile{std::move(*bytes), module.location != nullptr ? module.location : kBaseLocation};
}

bool contains(std::span<const u8> whole, std::span<const u8> part) {
  const std::less_equal<const u8*> is_at_most;
  return is_at_most(whole.data(), part.data()) && is_at_most(part.data() + part.size(), whole.data() + whole.size());
}

}  // namespace

std::string runtime_image_path() { return library_folder + "modules"; }

std::span<const u8> mapped_runtime_image() {
  static const std::span<const u8> kContents = os::map_file(runtime_image_path().c_str());
  return kContents;
}

ClassBytes ClassBytes::lasting(std::span<const u8> bytes) {
  if (contains(mapped_runtime_image(), bytes)) return {.view = bytes, .is_from_image = true};
  ClassBytes copy = uninitialized_bytes(bytes.size());
  std::ranges::copy(bytes, copy.storage.get());
  return copy;
}

void add_module_patch(std::string_view module, std::string_view path) { patches[Symbol::intern(module)].append(path); }

std::string open_boot_path(const std::string& java_home, const std::string& append_path) {
  library_folder = java_home + "/lib/";
  appended_path.append(append_path);
  return image.open();
}

std::optional<BootClassFile> find_boot_class_file(Thread& thread, std::string_view class_name) {
  const std::string path = std::string(class_name) + ".class";
  if (!is_java_base_defined()) return find_in_module(thread, java_base(), path);
  const Package* package = find_package(boot_loader(), package_part(class_name));
  if (package != nullptr && package->module.is_named()) return find_in_module(thread, package->module, path);
  return appended_path.find(thread, path);
}

}  // namespace dewar
