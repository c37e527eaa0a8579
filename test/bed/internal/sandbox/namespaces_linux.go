package sandbox

import "syscall"

// A session of its own keeps a terminal's Ctrl-C from the cluster, which has to stay up while the reports are written.
// The cgroup namespace is not here, since it has to follow the move into the new cgroups.
func namespaces() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS | syscall.CLONE_NEWPID | syscall.CLONE_NEWIPC | syscall.CLONE_NEWUTS,
		Setsid:     true,
		Pdeathsig:  syscall.SIGKILL,
	}
}
