// Freeing classes and compiled code, which a full collection does once it knows what is reachable.
//
// Compiled code keeps nothing alive unless it has a frame. Among its object slots is a mirror for each mortal owner
// whose metadata it uses, so it goes as soon as any object in those slots does. Code that has been replaced goes when
// it has no frames left.
#pragma once

#include "runtime/classes/metadata_owner.h"
#include "runtime/code/installed_code.h"
#include "runtime/root.h"

namespace dewar {

// From now on the owner is freed when it dies.
void watch_owner(MetadataOwner& owner);

// Called before defining a class. It collects if metadata has doubled, and throws if it is beyond MaxMetaspaceSize.
Result<void> make_room_for_metadata(Thread& thread);

// The most that there has been at the start of a full collection, which is the only time that either shrinks.
inline std::atomic<size_t> peak_metadata_bytes = 0;
inline std::atomic<size_t> peak_code_bytes = 0;

// For the compiler, which is a layer above. All are called with the world stopped.
struct UnloadingHooks {
  void (*note_uses)();  // Sets is_in_use for the methods that wait to be compiled.
  void (*forget_code)(InstalledCode& code);
  void (*forget_class)(Class& type);
};
void start_unloading(UnloadingHooks hooks);

}  // namespace dewar
