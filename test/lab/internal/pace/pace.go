// Package pace tells when the machine is too slow for the lab. It times work
// that no scenario or fault touches, so that a late step can only be the machine's doing.
package pace

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// ErrTooSlow is wrapped by the error of a Monitor.
var ErrTooSlow = errors.New("this machine is too slow for the lab")

const (
	// longestLimit applies until SetLimit, and is below the stand-ins' own long timers.
	longestLimit = 3 * time.Minute
	// answersInLimit is about how many answers one step of an upgrade waits for, one after another.
	answersInLimit = 5
	tick           = 200 * time.Millisecond
)

// Monitor times the lab's own steps.
type Monitor struct {
	tooSlow chan struct{}

	mu    sync.Mutex
	limit time.Duration
	open  map[*step]bool
	err   error
}

type step struct {
	what  string
	began time.Time
	limit time.Duration
}

// Start runs a monitor until ctx ends.
func Start(ctx context.Context) *Monitor {
	m := &Monitor{tooSlow: make(chan struct{}), limit: longestLimit, open: map[*step]bool{}}
	go func() {
		for ctx.Err() == nil {
			done := m.Answer("a turn of the lab's own process")
			select {
			case <-ctx.Done():
			case <-time.After(tick):
			}
			done()
		}
	}()
	return m
}

// SetLimit says how long a server may take to start from now on.
func (m *Monitor) SetLimit(limit time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.limit = min(limit, longestLimit)
}

// Launch times the start of a server, until done is called.
func (m *Monitor) Launch(what string) (done func()) { return m.begin(what, 1) }

// Answer times what takes milliseconds on an idle machine, until done is called.
func (m *Monitor) Answer(what string) (done func()) { return m.begin(what, answersInLimit) }

func (m *Monitor) begin(what string, stepsInLimit time.Duration) (done func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := &step{what: what, began: time.Now(), limit: m.limit / stepsInLimit}
	m.open[s] = true
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.review()
		delete(m.open, s)
	}
}

// TooSlow is closed once a step has been late.
func (m *Monitor) TooSlow() <-chan struct{} { return m.tooSlow }

// Err names the first step that was late, or is nil.
func (m *Monitor) Err() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.review()
	return m.err
}

func (m *Monitor) review() {
	for s := range m.open {
		if m.err == nil && time.Since(s.began) > s.limit {
			m.err = fmt.Errorf("%w: %s took more than %s", ErrTooSlow, s.what, s.limit)
			close(m.tooSlow)
		}
	}
}
