// The thread that hands signals from outside the process to jdk.internal.misc.Signal.
#pragma once

namespace dewar {

// The thread joins the VM only when the first signal arrives, so that most runs pay for no more than a sleeping thread.
void start_signal_dispatcher();

}  // namespace dewar
