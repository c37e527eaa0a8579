package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// A pager, Ctrl-S or a stalled ssh can block our output for good. That must hold up neither the run nor its end.

// stalledAfter is how long a write may block once a signal has come.
const stalledAfter = time.Second

// stream is standard output or error. It waits for its reader until a signal comes, and then gives up on one that has stalled.
type stream struct {
	out     io.Writer
	ctx     context.Context
	stalled atomic.Bool
}

func (s *stream) Write(p []byte) (int, error) {
	if s.stalled.Load() {
		return len(p), nil
	}
	text := bytes.Clone(p)
	written := make(chan error, 1)
	go func() {
		_, err := s.out.Write(text)
		written <- err
	}()
	select {
	case err := <-written:
		return len(p), err
	case <-s.ctx.Done():
	}
	select {
	case err := <-written:
		return len(p), err
	case <-time.After(stalledAfter):
		s.stalled.Store(true)
		return len(p), nil
	}
}

// fileOf is nil for a writer that is not backed by one.
func fileOf(w io.Writer) *os.File {
	if s, ok := w.(*stream); ok {
		w = s.out
	}
	file, _ := w.(*os.File)
	return file
}

// mostQueued is how much progress text is kept for a reader that has stalled. The reports have all that matters.
const mostQueued = 4 << 20

// queue is a writer that never blocks.
type queue struct {
	out io.Writer

	mu      sync.Mutex
	pending []byte
	// idle is closed when all that was queued has been written, and nil while nothing is being written.
	idle chan struct{}
}

func (q *queue) Write(p []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pending) < mostQueued {
		q.pending = append(q.pending, p...)
	}
	if q.idle == nil {
		q.idle = make(chan struct{})
		go q.forward()
	}
	return len(p), nil
}

func (q *queue) forward() {
	for text := q.take(); len(text) > 0; text = q.take() {
		_, _ = q.out.Write(text) // progress is not worth failing for
	}
}

func (q *queue) take() []byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	text := q.pending
	q.pending = nil
	if len(text) == 0 {
		close(q.idle)
		q.idle = nil
	}
	return text
}

// drain waits until all that was queued has been written.
func (q *queue) drain() {
	q.mu.Lock()
	idle := q.idle
	q.mu.Unlock()
	if idle != nil {
		<-idle
	}
}
