// The report that a crash leaves in hs_err_pid<pid>.log, or where -XX:ErrorFile says.
//
// It is a series of steps that take no lock of the VM's and allocate nothing. If one faults, the handler comes back
// here and the report goes on with the next.
#pragma once

namespace dewar {

// Takes over faults and fatal(). `before_abort` may be null.
void install_crash_reporter(void (*before_abort)());

}  // namespace dewar
