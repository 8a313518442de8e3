// -XX:+VerifyHeap.
#pragma once

namespace dewar::gc {

// Ends the process unless every reachable reference leads to an object, every old-to-young reference is on a dirty
// card, and the old blocks can be walked from any card. `when` is for the message. The world is stopped.
void verify_heap(const char* when);

}  // namespace dewar::gc
