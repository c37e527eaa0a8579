package process

import "syscall"

// A session of its own keeps a terminal's Ctrl-C from the child, so that the cluster stays up while the
// runner finishes its reports. Where Linux shares the processors out by session, it also keeps the
// lab's polling and probing from starving a server that is starting.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}
