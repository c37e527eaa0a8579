//go:build !linux

package run

import "golang.org/x/sys/unix"

// On macOS this one counts sleep.
const bootClock = unix.CLOCK_MONOTONIC
