//go:build e2e

package e2e

import "syscall"

// A child has a session of its own, as if it had a terminal to itself: tests can signal its group, and Linux shares
// the processors out between labs. The real terminal's Ctrl-C then misses it, so it is told when the tests have died.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}
