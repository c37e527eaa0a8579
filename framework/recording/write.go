package recording

import (
	"context"
	"encoding/json"
	"io"
	"sync"
	"time"
)

const (
	// A runner that has not run for this long was stopped, or its machine slept.
	shortestPause = 2 * time.Second
	// catchUp is how long the news that piled up in a pause takes to arrive.
	catchUp = 2 * time.Second
)

// Writer appends entries from any goroutine. Each is written at once, so a
// crash of the runner loses none.
type Writer struct {
	origin  time.Time
	elapsed func() time.Duration

	mu      sync.Mutex
	encoder *json.Encoder
	unread  []Entry
	err     error
	// awake is when the runner was last seen to run, and zero unless pauses are looked for.
	awake  time.Time
	pauses []Gap
}

// NewWriter writes a recording to w, by this machine's clock.
func NewWriter(w io.Writer) *Writer {
	began := time.Now()
	return NewWriterAt(w, began, func() time.Duration { return time.Since(began) })
}

// NewWriterAt keeps a clock that starts at origin and then follows elapsed, so that a jump of the wall clock changes no duration.
func NewWriterAt(w io.Writer, origin time.Time, elapsed func() time.Duration) *Writer {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return &Writer{origin: origin.UTC(), elapsed: elapsed, encoder: encoder}
}

// Now is the recording's clock.
func (w *Writer) Now() time.Time { return w.origin.Add(w.elapsed()).Truncate(time.Microsecond) }

// NoticePauses records each time in which the runner did not run, until ctx ends.
func (w *Writer) NoticePauses(ctx context.Context) {
	for ticks := time.Tick(shortestPause / 10); ; {
		w.mu.Lock()
		w.awake = w.look()
		if ctx.Err() != nil {
			w.awake = time.Time{}
			w.mu.Unlock()
			return
		}
		w.mu.Unlock()
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
}

// look reads the clock. Whoever runs first after a pause records it, so that it precedes all that arrives late.
func (w *Writer) look() time.Time {
	now := w.Now()
	if !w.awake.IsZero() && now.Sub(w.awake) >= shortestPause {
		pause := Gap{Kind: AllKinds, From: w.awake, To: now.Add(catchUp), Error: "the runner was not running"}
		w.pauses = append(w.pauses, pause)
		w.awake = now
		w.write(Entry{Time: now, Type: TypeGap, Gap: &pause})
	}
	return now
}

// PausedSince says whether the runner has been paused, or catching up, at or after a time.
func (w *Writer) PausedSince(at time.Time) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.look()
	return len(w.pauses) > 0 && w.pauses[len(w.pauses)-1].To.After(at)
}

// Append stamps an entry and writes it. Objects must have been through Redact.
func (w *Writer) Append(entry Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	entry.Time = w.look()
	w.write(entry)
}

func (w *Writer) write(entry Entry) {
	w.unread = append(w.unread, entry)
	if w.err == nil {
		w.err = w.encoder.Encode(entry)
	}
}

// Write writes entries that have their times already.
func Write(w io.Writer, entries []Entry) error {
	encoder := NewWriter(w).encoder
	for _, entry := range entries {
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	return nil
}

// Unread returns the entries appended since the last call, the time up to
// which they are complete, and the first error in writing.
func (w *Writer) Unread() ([]Entry, time.Time, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := w.look()
	entries := w.unread
	w.unread = nil
	return entries, now, w.err
}
