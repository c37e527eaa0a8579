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
	"time"

	fastjson "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/upgradecheck/upgradecheck/framework/internal/pasted"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

const (
	// A batch of lines is decoded together, while the batch before is visited.
	batchLines = 512
	batchBytes = 8 << 20
	// longestLine is ten times the largest object that etcd holds.
	longestLine = 16 << 20
)

type line struct {
	number int
	text   []byte
	// torn is set for a last line with no line break.
	torn  bool
	entry Entry
	err   error
}

// lineReader reads a recording's lines in batches.
type lineReader struct {
	scanner *bufio.Scanner
	number  int
	torn    bool
	ended   bool
}

func newLineReader(source io.Reader) *lineReader {
	r := &lineReader{scanner: bufio.NewScanner(pasted.Text(source))}
	r.scanner.Buffer(make([]byte, 1<<16), longestLine)
	r.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, token, err := bufio.ScanLines(data, atEOF)
		r.torn = advance > 0 && data[advance-1] != '\n'
		return advance, token, err
	})
	return r
}

// batch is empty at the end.
func (r *lineReader) batch() (lines []line, err error) {
	for size := 0; !r.ended && len(lines) < batchLines && size < batchBytes; {
		r.ended = !r.scanner.Scan()
		r.number++
		if text := bytes.TrimSpace(r.scanner.Bytes()); !r.ended && len(text) > 0 {
			lines = append(lines, line{number: r.number, text: bytes.Clone(text), torn: r.torn})
			size += len(text)
		}
	}
	err = r.scanner.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d has more than %d MiB, which is over the limit", r.number, longestLine>>20)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return lines, nil // an archive that is cut off gives a recording with no end line
	}
	return lines, err
}

// Read passes each entry to visit, and names the source in its errors. A last
// line that was cut off in mid-write is dropped; damage elsewhere is an error.
func Read(name string, source io.Reader, visit func(Entry)) error {
	reader := newLineReader(source)
	var decoding sync.WaitGroup
	defer decoding.Wait()
	var decoded []line
	entries := 0
	ended := false
	for !reader.ended || len(decoded) > 0 {
		batch, err := reader.batch()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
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
			entries++
			ended = l.entry.Type == TypeEnd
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
			var tokens jsontext.Decoder
			for i := range part {
				l := &part[i]
				var ours bool
				l.entry, ours = decodeOurs(&tokens, l.text)
				if !ours {
					l.entry, l.err = decode(l.text)
				}
			}
		})
	}
}

// decodeOurs reads an object's line as a Writer writes it, with the object's kind first, so that one pass does. Any other line is left to decode.
func decodeOurs(tokens *jsontext.Decoder, text []byte) (entry Entry, ok bool) {
	tokens.Reset(bytes.NewBuffer(text))
	var values []string
	for _, want := range [...]string{"{", "time", "", "type", "", "object", "{", "kind", "", "apiVersion", ""} {
		token, err := tokens.ReadToken()
		if err != nil || (want != "" && token.String() != want) {
			return Entry{}, false
		}
		if want == "" {
			values = append(values, token.String())
		}
	}
	object := kinds.New(schema.FromAPIVersionAndKind(values[3], values[2]).GroupKind())
	if object == nil {
		return Entry{}, false
	}
	whole := struct {
		Time   time.Time    `json:"time"`
		Type   Type         `json:"type"`
		Object kinds.Object `json:"object"`
	}{Object: object}
	if fastjson.Unmarshal(text, &whole) != nil || whole.Time.IsZero() || !whole.Type.ofObject() {
		return Entry{}, false
	}
	return Entry{Time: whole.Time.UTC(), Type: whole.Type, Object: whole.Object}, true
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
	entry.Object = kinds.New(kind.GroupVersionKind().GroupKind())
	if entry.Object != nil {
		if err := json.Unmarshal(raw.Object, entry.Object); err != nil {
			return entry, fmt.Errorf("not a valid %s: %w", kind.Kind, err)
		}
	}
	return entry, nil
}
