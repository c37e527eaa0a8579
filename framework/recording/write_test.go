package recording

import (
	"io"
	"reflect"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

func TestTheClockFollowsElapsedTimeAloneAndAPauseIsRecordedFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The wall clock of this test stands still, and is decades off.
		var elapsed atomic.Int64
		origin := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		w := NewWriterAt(io.Discard, origin, func() time.Duration { return time.Duration(elapsed.Load()) })
		go w.NoticePauses(t.Context())
		synctest.Wait()
		for _, step := range []time.Duration{time.Second, 30 * time.Second} {
			elapsed.Add(int64(step))
			w.Append(Entry{Type: TypeListed})
		}
		entries, now, _ := w.Unread()
		if len(entries) != 3 || entries[1].Gap == nil || entries[1].Gap.Kind != AllKinds || !entries[1].Gap.From.Equal(origin) || entries[2].Time.Sub(entries[0].Time) != 30*time.Second {
			t.Fatalf("got %+v", entries)
		}
		if !w.PausedSince(now) || w.PausedSince(now.Add(time.Minute)) {
			t.Error("want the pause to cover the catching up, and no more")
		}
	})
}

func TestOurOwnLinesAreReadAsAnyOtherWouldBe(t *testing.T) {
	const pod = `{"kind":"Pod","apiVersion":"v1","metadata":{"name":"a","creationTimestamp":null,"labels":{"a":"<\u00e9>"}},"status":{"phase":"Running"}}`
	for object, fast := range map[string]bool{
		pod: true, pod + `,"more":{}`: true, `{"kind":"Pod","apiVersion":"v1","spec":3}`: false, `{"kind":"Secret","apiVersion":"v1","data":{}}`: false, pod[:len(pod)-1]: false,
	} {
		line := []byte(`{"time":"2026-01-01T01:00:00.5+01:00","type":"DELETED","object":` + object + "}")
		got, ours := decodeOurs(new(jsontext.Decoder), line)
		if want, _ := decode(line); ours != fast || (ours && !reflect.DeepEqual(got, want)) {
			t.Errorf("%s: got %+v (%t), want %+v", line, got, ours, want)
		}
	}
}
