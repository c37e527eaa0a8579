package process

import "syscall"

// A group of its own keeps a terminal's Ctrl-C from the child, so that the
// cluster stays up while the runner finishes its reports.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
