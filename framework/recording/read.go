package recording

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	fastjson "github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// batchLines are decoded together, while the batch before is visited.
const batchLines = 512

type line struct {
	number int
	text   []byte
	// torn is set for a last line with no line break.
	torn  bool
	entry Entry
	err   error
}

// Read passes each entry to visit, and names the source in its errors. A last
// line that was cut off in mid-write is dropped; damage elsewhere is an error.
func Read(name string, source io.Reader, visit func(Entry)) error {
	reader := bufio.NewReaderSize(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), 1<<16)
	var decoding sync.WaitGroup
	defer decoding.Wait()
	var decoded []line
	entries, ended := 0, false
	for number, readErr := 0, error(nil); readErr == nil || len(decoded) > 0; {
		var batch []line
		for readErr == nil && len(batch) < batchLines {
			var text []byte
			text, readErr = reader.ReadBytes('\n')
			if number++; len(bytes.TrimSpace(text)) > 0 {
				batch = append(batch, line{number: number, text: bytes.TrimSpace(text), torn: readErr != nil})
			}
		}
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return fmt.Errorf("%s: %w", name, readErr)
		}
		decodeAll(batch, &decoding)
		for _, l := range decoded {
			switch {
			case l.err != nil && l.torn && entries > 0 && !json.Valid(l.text):
				return nil
			case l.err != nil:
				return fmt.Errorf("%s:%d: %w", name, l.number, l.err)
			case (ended && l.entry.Type != TypeResume) || (l.entry.Type == TypeHeader && entries > 0):
				return fmt.Errorf("%s:%d: a second recording begins here; keep each in a file of its own", name, l.number)
			}
			entries, ended = entries+1, l.entry.Type == TypeEnd
			visit(l.entry)
		}
		decoding.Wait()
		decoded = batch
	}
	if entries == 0 {
		return fmt.Errorf("%s is empty", name)
	}
	return nil
}

func decodeAll(batch []line, decoding *sync.WaitGroup) {
	for part := range slices.Chunk(batch, batchLines/runtime.GOMAXPROCS(0)/4+1) {
		decoding.Go(func() {
			for i := range part {
				var ours bool
				if part[i].entry, ours = decodeOurs(part[i].text); !ours {
					part[i].entry, part[i].err = decode(part[i].text)
				}
			}
		})
	}
}

// decodeOurs reads an object's line as a Writer writes it, in one pass. Any other, and any that it cannot read, is left to decode.
func decodeOurs(text []byte) (entry Entry, ok bool) {
	// {"time":"…","type":"…","object":{"kind":"…","apiVersion":"…",
	f := bytes.SplitN(text, []byte(`"`), 19)
	if len(f) < 19 || string(f[1]) != "time" || string(f[5]) != "type" || string(f[9]) != "object" || string(f[11]) != "kind" || string(f[15]) != "apiVersion" {
		return entry, false
	}
	entry.Type = Type(f[7])
	entry.Object = newObject(schema.FromAPIVersionAndKind(string(f[17]), string(f[13])).GroupKind())
	if entry.Object == nil || !entry.Type.ofObject() || entry.Time.UnmarshalText(f[3]) != nil || entry.Time.IsZero() || text[0] != '{' || text[len(text)-1] != '}' {
		return entry, false
	}
	entry.Time = entry.Time.UTC()
	return entry, fastjson.Unmarshal(text[bytes.Index(text, []byte(`"object":`))+len(`"object":`):len(text)-1], entry.Object) == nil
}

func (t Type) ofObject() bool { return t == TypeAdded || t == TypeModified || t == TypeDeleted }

func decode(line []byte) (Entry, error) {
	var raw struct {
		Entry
		Object json.RawMessage `json:"object"`
	}
	err := json.Unmarshal(line, &raw)
	entry := raw.Entry
	// A newer header may have fields of other types, so this comes before the error.
	if entry.Header != nil && entry.Header.Version > Version {
		return entry, fmt.Errorf("the recording has format %d, and this upgradecheck reads up to %d; use a newer one", entry.Header.Version, Version)
	}
	if err != nil {
		return Entry{}, fmt.Errorf("not a line of a recording: %w", err)
	}
	if entry.Type == "" || entry.Time.IsZero() {
		return entry, errors.New(`not a line of a recording: it needs "time" and "type"`)
	}
	entry.Time = entry.Time.UTC()
	if !entry.Type.ofObject() {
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
