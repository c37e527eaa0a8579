package recording

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Read passes each entry to visit, and names the source in its errors. A last
// line that was cut off in mid-write is dropped; damage elsewhere is an error.
func Read(name string, source io.Reader, visit func(Entry)) error {
	lines := bufio.NewReaderSize(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), 1<<16)
	entries, ended := 0, false
	for number := 1; ; number++ {
		line, readErr := lines.ReadBytes('\n')
		last := errors.Is(readErr, io.EOF)
		if readErr != nil && !last {
			return fmt.Errorf("%s: %w", name, readErr)
		}
		if line = bytes.TrimSpace(line); len(line) > 0 {
			entry, err := decode(line)
			switch {
			case err != nil && last && entries > 0 && !json.Valid(line):
				return nil
			case err != nil:
				return fmt.Errorf("%s:%d: %w", name, number, err)
			case ended || (entry.Type == TypeHeader && entries > 0):
				return fmt.Errorf("%s:%d: a second recording begins here; keep each in a file of its own", name, number)
			}
			entries, ended = entries+1, entry.Type == TypeEnd
			visit(entry)
		}
		if last && entries == 0 {
			return fmt.Errorf("%s is empty", name)
		}
		if last {
			return nil
		}
	}
}

func decode(line []byte) (Entry, error) {
	var raw struct {
		Entry
		Object json.RawMessage `json:"object"`
	}
	if err := json.Unmarshal(line, &raw); err != nil {
		return Entry{}, fmt.Errorf("not a line of a recording: %w", err)
	}
	entry := raw.Entry
	if entry.Header != nil && entry.Header.Version > Version {
		return entry, fmt.Errorf("the recording has format %d, and this upgradecheck reads up to %d; use a newer one", entry.Header.Version, Version)
	}
	if entry.Type == "" || entry.Time.IsZero() {
		return entry, errors.New(`not a line of a recording: it needs "time" and "type"`)
	}
	entry.Time = entry.Time.UTC()
	if entry.Type != TypeAdded && entry.Type != TypeModified && entry.Type != TypeDeleted {
		return entry, nil
	}
	var kind metav1.TypeMeta
	if err := json.Unmarshal(raw.Object, &kind); err != nil || kind.Kind == "" {
		return entry, fmt.Errorf(`an %s line needs an "object" with a "kind"`, entry.Type)
	}
	if entry.Object = newObject(kind.GroupVersionKind().GroupKind()); entry.Object != nil {
		if err := json.Unmarshal(raw.Object, entry.Object); err != nil {
			return entry, fmt.Errorf("not a valid %s: %w", kind.Kind, err)
		}
	}
	return entry, nil
}
