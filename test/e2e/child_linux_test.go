package e2e

import "syscall"

// A child has a group of its own, for tests to signal as a terminal would. The
// terminal's Ctrl-C then misses it, so it is told when the tests have died.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
