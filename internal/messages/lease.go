package messages

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// These are the lines of client-go's leader election.

var leaseHeld = regexp.MustCompile(`(?i)lock is held by \S+ and has not`)

// LeaseLost says whether a line is that of a leader which could not renew its lease.
func LeaseLost(line string) bool {
	return strings.Contains(strings.ToLower(line), "failed to renew lease")
}

// LeaseHeldByOther says whether a line is that of a candidate which waits for the lease.
func LeaseHeldByOther(line string) bool { return leaseHeld.MatchString(line) }

// LeaseAcquired says whether a line is that of a new leader.
func LeaseAcquired(line string) bool {
	return strings.Contains(strings.ToLower(line), "acquired lease")
}

// LoggedAt reads the time that a collector put before a line, or else klog's. That has no year, so it takes the one of now.
// It is zero for a line with neither.
func LoggedAt(line string, now time.Time) time.Time {
	first, _, _ := strings.Cut(line, " ")
	if at, err := time.Parse(time.RFC3339Nano, first); err == nil {
		return at
	}
	const klogStamp = "I0102 15:04:05"
	if len(line) <= len(klogStamp) {
		return time.Time{}
	}
	at, err := time.Parse("2006 0102 15:04:05", fmt.Sprintf("%d %s", now.Year(), line[1:len(klogStamp)]))
	if err == nil && at.Sub(now) > 24*time.Hour {
		return at.AddDate(-1, 0, 0)
	}
	return at
}
