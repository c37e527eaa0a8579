package recording

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

const (
	header = `{"time":"2026-01-01T00:00:00Z","type":"HEADER","header":{"version":1}}` + "\n"
	node   = `{"time":"2026-01-01T00:00:01Z","type":"ADDED","object":{"apiVersion":"v1","kind":"Node","metadata":{"name":"a"}}}` + "\n"
	end    = `{"time":"2026-01-01T00:00:02Z","type":"END","end":{"reason":"finished"}}` + "\n"
)

func TestRead(t *testing.T) {
	for name, text := range map[string]string{
		"plain":            header + node,
		"no final newline": header + strings.TrimSpace(node),
		"torn last line":   header + node + node[:40],
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(header+"\n"+node, "\n", "\r\n"),
	} {
		var entries []Entry
		err := Read("r.jsonl", strings.NewReader(text), func(e Entry) { entries = append(entries, e) })
		if err != nil || len(entries) != 2 || entries[1].Object.(*corev1.Node).Name != "a" {
			t.Errorf("%s: %v, %v", name, entries, err)
		}
	}
}

func TestAKindIsKnownByItsGroupToo(t *testing.T) {
	entry, err := decode([]byte(strings.Replace(node, `"v1"`, `"config.openshift.io/v1"`, 1)))
	if err != nil || entry.Object != nil {
		t.Errorf("got %v, %v", entry.Object, err)
	}
}

func TestReadRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"\n":                            "r.jsonl is empty",
		"kind: List":                    "r.jsonl:1: not a line of a recording",
		`{"kind":"List"}`:               `r.jsonl:1: not a line of a recording: it needs "time" and "type"`,
		header + node[:40] + "\n" + end: "r.jsonl:2: not a line of a recording",
		header + end + node:             "r.jsonl:3: a second recording begins here",
		header + header:                 "r.jsonl:2: a second recording begins here",
		strings.Replace(header, `"version":1`, `"version":3`, 1): "r.jsonl:1: the recording has format 3",
		strings.Replace(node, `"kind":"Node",`, "", 1):           `r.jsonl:1: an ADDED line needs an "object" with a "kind"`,
		strings.Replace(node, `"a"`, "7", 1):                     "r.jsonl:1: not a valid Node",
	} {
		if err := Read("r.jsonl", strings.NewReader(text), func(Entry) {}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriter(t *testing.T) {
	var file bytes.Buffer
	w := NewWriter(&file)
	w.Append(Entry{Type: TypeLog, Log: &Log{Text: "one\ntwo"}})
	unread, now, err := w.Unread()
	if err != nil || len(unread) != 1 || now.Before(unread[0].Time) {
		t.Fatalf("got %v, %v, %v", unread, now, err)
	}
	if got, err := decode(file.Bytes()); err != nil || !got.Time.Equal(unread[0].Time) || got.Log.Text != "one\ntwo" {
		t.Errorf("the file has %v, %v", got, err)
	}
	if again, _, _ := w.Unread(); len(again) > 0 {
		t.Error("an entry was handed out twice")
	}

	w = NewWriter(fullDisk{})
	w.Append(Entry{Type: TypeLog})
	if _, _, err := w.Unread(); !errors.Is(err, errFull) {
		t.Errorf("a full disk gives %v", err)
	}
}

func TestALineOfAnyLengthIsRefusedAtTheLimit(t *testing.T) {
	endless := io.MultiReader(strings.NewReader(header), zeros{})
	if err := Read("r.jsonl", endless, func(Entry) {}); err == nil || !strings.Contains(err.Error(), "line 2 has more than 16 MiB") {
		t.Error(err)
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}
