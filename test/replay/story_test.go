// Package replay tests everything right of the recording: real traces,
// recordings of each format, and the cases in testdata/cases.
package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

func TestMain(m *testing.M) {
	// These tests make much garbage and keep little.
	debug.SetGCPercent(400)
	m.Run()
}

var epoch = time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)

var kubeAPI = []recording.Backend{{Name: recording.KubeAPI, Connection: "new"}, {Name: recording.KubeAPI, Connection: "reused"}}

// offset is a time in a story, written as a duration since it began.
type offset time.Duration

func (o *offset) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	*o = offset(d)
	return err
}

func (o offset) time() time.Time { return epoch.Add(time.Duration(o)) }

// story is a recording in shorthand. testdata/README.md describes it.
type story struct {
	Plain     bool                         `json:"plain"`
	Follows   offset                       `json:"follows"`
	Timeline  map[offset]map[string]fields `json:"timeline"`
	End       offset                       `json:"end"`
	Ended     recording.EndReason          `json:"ended"`
	Absent    []string                     `json:"absent"`
	Unlisted  []string                     `json:"unlisted"`
	Outages   [][2]offset                  `json:"outages"`
	Cuts      []storyCut                   `json:"cuts"`
	Unprobed  [][2]offset                  `json:"unprobed"`
	Gaps      map[string][2]offset         `json:"gaps"`
	Logs      []recording.Log              `json:"logs"`
	Faults    []storyFault                 `json:"faults"`
	Config    json.RawMessage              `json:"config"`
	Outcomes  map[string]map[offset]string `json:"outcomes"`
	Preflight *string                      `json:"preflight"`
	sources
	// Dump, if given, is the answer for a dump of the story's last moment.
	Dump *dumpExpectation `json:"dump"`
	Want expectation      `json:"want"`
}

// storyCut is a time in which every backend fails with one error.
type storyCut struct {
	During [2]offset `json:"during"`
	Error  string    `json:"error"`
}

// storyFault has its times in shorthand.
type storyFault struct {
	recording.Fault
	From offset `json:"from"`
	To   offset `json:"to"`
}

func (f storyFault) entry(id int) recording.Entry {
	fault := f.Fault
	fault.ID, fault.Run, fault.Undone, fault.Stage = id, "ours", true, cmp.Or(f.Stage, recording.FaultEnded)
	fault.Kind, _, _ = strings.Cut(f.Spec, "@")
	if f.From > 0 {
		fault.From, fault.To, fault.Landed, fault.Proof = f.From.time(), max(f.From, f.To).time(), f.Error == "", "its proof"
	}
	for i := range fault.Pods {
		fault.Pods[i].Deleted = fault.From
	}
	return recording.Entry{Type: recording.TypeFault, Fault: &fault}
}

func readStory(t *testing.T, path string) story {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var s story
	if err := yaml.UnmarshalStrict(text, &s); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	if s.Plain {
		s.Absent = []string{"ClusterVersion", "ClusterOperator", "MachineConfigPool", "Infrastructure"}
	}
	return s
}

// onlyOfDump says whether a case has an answer only for the dump of its last moment.
func onlyOfDump(path string) bool { return strings.HasPrefix(filepath.Base(path), "dump-") }

// recordedCases saves each test from writing the same recordings again.
var recordedCases sync.Map

// recorded is the recording of a case. The caller must not change it.
func recorded(t *testing.T, path string) []byte {
	t.Helper()
	if content, known := recordedCases.Load(path); known {
		return content.([]byte)
	}
	content := readStory(t, path).record(t)
	recordedCases.Store(path, content)
	return content
}

type line struct {
	recording.Entry
	Object json.RawMessage `json:"object,omitempty"`
}

// record writes the story out as a recording.
func (s story) record(t *testing.T) []byte {
	t.Helper()
	lines := []line{{Entry: recording.Entry{Time: epoch, Type: recording.TypeHeader, Header: &recording.Header{
		Version: recording.Version, Command: "watch", Config: s.Config, Probes: kubeAPI,
	}}}}
	s.describe(lines[0].Header)
	add := func(at offset, entry recording.Entry) {
		entry.Time = at.time()
		lines = append(lines, line{Entry: entry})
	}
	for _, kind := range kinds.All() {
		if !slices.Contains(s.Unlisted, kind.Kind) {
			add(0, recording.Entry{Type: recording.TypeListed, Listed: &recording.Listed{Kind: kind.Kind, Absent: slices.Contains(s.Absent, kind.Kind)}})
		}
	}
	lines = append(lines, s.objectLines(t)...)
	for _, probe := range s.probes() {
		add(offset(probe.To.Sub(epoch)), recording.Entry{Type: recording.TypeProbe, Probe: &probe})
	}
	s.add(s.End, add)
	s.addOutcomes(t, add)
	for kind, gap := range s.Gaps {
		add(gap[1], recording.Entry{Type: recording.TypeGap, Gap: &recording.Gap{Kind: kind, From: gap[0].time(), To: gap[1].time(), Open: gap[1] == s.End}})
	}
	for i, fault := range s.Faults {
		add(fault.From, fault.entry(i+1))
	}
	for _, log := range s.Logs {
		add(s.End, recording.Entry{Type: recording.TypeLog, Log: &log})
	}
	if s.Ended != "" {
		add(s.End, recording.Entry{Type: recording.TypeEnd, End: &recording.End{Reason: s.Ended}})
	}
	slices.SortStableFunc(lines, func(a, b line) int { return a.Time.Compare(b.Time) })
	var out bytes.Buffer
	for _, l := range lines {
		if err := json.NewEncoder(&out).Encode(l); err != nil {
			t.Fatal(err)
		}
	}
	return out.Bytes()
}

// addOutcomes takes "" for a check that holds, and a text that starts with ? for one that could not be evaluated.
func (s story) addOutcomes(t *testing.T, add func(offset, recording.Entry)) {
	t.Helper()
	settings, err := config.Default().With("the case's config", s.Config)
	if err != nil {
		t.Fatal(err)
	}
	for _, own := range settings.Checks {
		for at, text := range s.Outcomes[own.Name] {
			why, unknown := strings.CutPrefix(text, "?")
			outcome := recording.Outcome{Check: own.Name, Digest: own.Digest(), At: at.time(), Why: why, Unknown: unknown}
			add(at, recording.Entry{Type: recording.TypeOutcome, Outcome: &outcome})
		}
	}
}

// renewals are the times at which leases are renewed. They are most of a recording, so a story gets them
// as often as a real cluster does only where it may be about them.
func (s story) renewals() (times []offset) {
	every := offset(2 * time.Minute)
	if s.Plain || s.Cuts != nil || s.Faults != nil || s.touchesLeases() {
		every = offset(20 * time.Second)
	}
	for at := every; at <= s.End; at += every {
		times = append(times, at)
	}
	return append(times, s.End)
}

func (s story) touchesLeases() bool {
	for _, changes := range s.Timeline {
		for object := range changes {
			if strings.HasPrefix(object, "Lease ") {
				return true
			}
		}
	}
	return false
}

func (s story) objectLines(t *testing.T) (lines []line) {
	t.Helper()
	base := "testdata/healthy.yaml"
	if s.Plain {
		base = "testdata/plain.yaml"
	}
	healthy := readStory(t, base).Timeline
	maps.DeleteFunc(healthy, func(at offset, _ map[string]fields) bool { return at > s.Follows })
	times := slices.Concat(slices.Collect(maps.Keys(healthy)), slices.Collect(maps.Keys(s.Timeline)))
	times = append(times, s.renewals()...)
	slices.Sort(times)

	objects := map[string]fields{}
	for _, at := range slices.Compact(times) {
		changed := map[string]bool{}
		for _, changes := range []map[string]fields{healthy[at], s.Timeline[at]} {
			for key, change := range changes {
				if objects[key] == nil {
					objects[key] = newObject(t, key, at)
				}
				objects[key].apply(change, at)
				changed[key] = true
			}
		}
		for _, key := range slices.Sorted(maps.Keys(objects)) {
			object, kind := objects[key], strings.Fields(key)[0]
			if object["renewing"] == true {
				object.set("spec.renewTime", at.time().Format("2006-01-02T15:04:05.000000Z"))
			} else if !changed[key] {
				continue
			}
			entry := recording.Entry{Time: at.time(), Type: recording.TypeModified}
			if object["deleted"] == true {
				entry.Type = recording.TypeDeleted
				delete(objects, key)
			}
			encoded, err := json.Marshal(object)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Contains(s.Absent, kind) && !slices.Contains(s.Unlisted, kind) {
				lines = append(lines, line{entry, encoded})
			}
		}
	}
	return lines
}

func (s story) probes() (runs []recording.Probe) {
	edges := []offset{0, s.End}
	for _, span := range slices.Concat(s.Outages, s.Unprobed) {
		edges = append(edges, span[:]...)
	}
	for _, cut := range s.Cuts {
		edges = append(edges, cut.During[:]...)
	}
	for _, e := range s.Endpoints {
		for _, span := range e.Outages {
			edges = append(edges, span[:]...)
		}
	}
	for at := offset(0); at < s.End; at += offset(time.Minute) {
		edges = append(edges, at)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	for i, from := range edges[:len(edges)-1] {
		within := func(span [2]offset) bool { return from >= span[0] && from < span[1] }
		for _, backend := range s.backends() {
			outages := s.Outages
			if e, other := s.Endpoints[backend.Name]; other {
				outages = e.Outages
			}
			run := recording.Probe{Backend: backend, From: from.time(), To: edges[i+1].time(), Result: recording.ProbeUp, Samples: 1}
			if slices.ContainsFunc(outages, within) {
				run.Result, run.Error = recording.ProbeDown, "connection refused"
			}
			for _, cut := range s.Cuts {
				if within(cut.During) {
					run.Result = recording.ProbeDown
					run.Error = cut.Error
				}
			}
			if !slices.ContainsFunc(s.Unprobed, within) {
				runs = append(runs, run)
			}
		}
	}
	return runs
}

func newObject(t *testing.T, key string, at offset) fields {
	t.Helper()
	kind, name, _ := strings.Cut(key, " ")
	if kinds.Named(kind) == nil {
		t.Fatalf("%q is not a recorded kind", kind)
	}
	object := fields{"kind": kind, "apiVersion": kinds.Named(kind).GroupVersion().String()}
	if namespace, rest, ok := strings.Cut(name, "/"); ok {
		object.set("metadata.namespace", namespace)
		name = rest
	}
	object.set("metadata.name", name)
	object.set("metadata.uid", fmt.Sprint(key, at))
	object.set("metadata.creationTimestamp", at.stamp())
	return object
}
