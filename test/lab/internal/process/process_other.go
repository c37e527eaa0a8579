//go:build !linux

package process

import "syscall"

// The lab refuses to start here; this only lets the rest of the binary build.
func attributes() *syscall.SysProcAttr { return nil }
