package recording

import (
	"encoding/json"
	"io"
	"sync"
	"time"
)

// Writer appends entries from any goroutine. Each is written at once, so a
// crash of the runner loses none.
type Writer struct {
	began time.Time

	mu      sync.Mutex
	encoder *json.Encoder
	unread  []Entry
	err     error
}

// NewWriter writes a recording to w.
func NewWriter(w io.Writer) *Writer {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return &Writer{began: time.Now(), encoder: encoder}
}

// Now is the recording's clock. It follows the monotonic clock, so a jump of
// the wall clock changes no duration.
func (w *Writer) Now() time.Time {
	return w.began.Add(time.Since(w.began)).UTC().Truncate(time.Microsecond)
}

// Append stamps an entry and writes it. Objects must have been through Redact.
func (w *Writer) Append(entry Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	entry.Time = w.Now()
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
	entries := w.unread
	w.unread = nil
	return entries, w.Now(), w.err
}
