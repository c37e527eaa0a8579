// Package interrupt owns the signals that end a run. It has state of its own, since a process has only one set of signal handlers.
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

var (
	signals       = make(chan os.Signal, 1)
	listening     atomic.Bool
	keepsOnHangup atomic.Bool
)

// Listen returns a context that the first SIGINT, SIGTERM or SIGHUP ends.
// The handler stays for good: CI sends two signals at once, and the second must not lose the reports.
func Listen() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	// nohup starts a program with this signal ignored, and Notify would undo that.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	// SIGINT is taken in any case. A script's background job starts with it ignored, and `kill -INT` of that job is meant.
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// Nor may a reader of our output that the same Ctrl-C has ended lose them.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	listening.Store(true)
	go func() {
		for received := range signals {
			if received != syscall.SIGHUP || !keepsOnHangup.Load() {
				cancel()
			}
		}
	}()
	return ctx
}

// KeepOnHangup has a closed terminal end nothing from now on. It is no decision of the user's.
func KeepOnHangup() { keepsOnHangup.Store(true) }

// Reclaim takes SIGINT and SIGTERM back from a library that has asked for them too.
func Reclaim() {
	if !listening.Load() {
		return
	}
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
}
