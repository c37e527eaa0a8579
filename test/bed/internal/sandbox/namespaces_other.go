//go:build !linux

package sandbox

import "syscall"

// The bed refuses to start here; this only lets the project build.
func namespaces() *syscall.SysProcAttr { return nil }
