//go:build e2e && !linux

package e2e

import "syscall"

// The lab runs only on Linux; this lets the tests be vetted elsewhere.
func childAttributes() *syscall.SysProcAttr { return nil }
