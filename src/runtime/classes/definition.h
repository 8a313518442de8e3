// Deriving a class from a class file (JVMS 5.3.5).
//
// No lock is held while supertypes load, beyond the monitor of a loader that is not parallel-capable. Threads that race
// to define one name each build a class, and the class table admits the first.
#pragma once

#include "runtime/classes/boot_path.h"
#include "runtime/classes/loading.h"
#include "runtime/threads/monitors.h"

namespace dewar {

struct DefinitionRequest {
  const char* name = nullptr;  // What the class must be called, if that is known.
  Handle<> protection_domain;
  const char* source = nullptr;  // For -verbose:class.
  bool is_trusted = false;       // The class library has generated it.
  bool accepts_rival = false;    // If another thread defines the name first, the result is its class.

  // For a hidden class, `name` replaces the one in the class file.
  bool is_hidden = false;
  bool honours_annotations = false;    // Even if its loader is not privileged.
  MetadataOwner* own_owner = nullptr;  // If it may be unloaded before its loader.
  Class* nest_host = nullptr;
  Handle<> class_data;
};

// Throws NoClassDefFoundError if no class file could hold the name.
Result<void> check_name_length(Thread& thread, const char* name);

Result<Class*> define_class(Thread& thread, ClassLoader& loader, ClassBytes bytes, const DefinitionRequest& request);

// Holds the monitor of a loader that is not parallel-capable, which expects to load one class at a time.
class LoaderLock : Pinned {
 public:
  LoaderLock(Thread& thread, const ClassLoader& loader);

 private:
  std::optional<ObjectLock> lock_;
};

}  // namespace dewar
