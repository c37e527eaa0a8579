package scenarios

import (
	"bytes"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/test/internal/expect"
	"github.com/upgradecheck/upgradecheck/test/internal/gather"
	"github.com/upgradecheck/upgradecheck/test/lab"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryScenarioHasACaseAndEveryRecordingToo(t *testing.T) {
	for _, scenario := range lab.Scenarios() {
		if !slices.ContainsFunc(All, func(c Case) bool { return slices.Contains(c.Scenarios(), scenario.Name) }) {
			t.Errorf("no case plays scenario %s", scenario.Name)
		}
	}
	for _, file := range must(os.ReadDir("testdata")) {
		if !slices.ContainsFunc(All, func(c Case) bool { return c.Name+extension == file.Name() }) {
			t.Errorf("no case reads testdata/%s", file.Name())
		}
	}
}

func TestSavedRecordings(t *testing.T) {
	for _, c := range All {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			content, err := c.Load("testdata")
			if err != nil {
				t.Fatalf("%v; `make scenarios SCENARIOS=%s` records it", err, c.Name)
			}
			var entries []recording.Entry
			must(0, recording.Read(c.Name, bytes.NewReader(content), func(e recording.Entry) { entries = append(entries, e) }))
			tl := must(timeline.Read(c.Name, bytes.NewReader(content)))
			settings := must(run.RecordedConfig(tl))
			r := must(run.Judge(tl, settings, check.Selection{}))
			t.Cleanup(func() { logOnFailure(t, r) })

			junit := written(func(w io.Writer) error { return r.WriteJUnit(w, report.Formats{}) })
			expect.NoSecret(t, "the recording or a report", slices.Concat(content, junit, written(r.WriteJSON), written(r.WriteHTML)))
			culprit := must(lab.Culprit(c.Scenarios()[0], Seed))
			c.Verify(t, Run{Report: r, JUnit: junit, Recording: content, Announced: announced(entries, settings), Culprit: culprit})

			if c.StaysStuck() {
				for name, mustGather := range map[string]bool{"a dump of everything": false, "must-gather": true} {
					t.Run(name, func(t *testing.T) {
						cluster := lastMoment(entries)
						cluster.Everything = !mustGather
						c.VerifySnapshot(t, explainDump(t, cluster, settings), culprit, mustGather)
					})
				}
			}
		})
	}
}

func written(write func(io.Writer) error) []byte {
	var content bytes.Buffer
	must(0, write(&content))
	return content.Bytes()
}

func logOnFailure(t *testing.T, r *report.Report) {
	t.Helper()
	if t.Failed() {
		must(0, r.WriteText(t.Output(), report.TextStyle{}))
	}
}

// announced plays a recording to the live diagnosis, in rounds as a run does.
func announced(entries []recording.Entry, settings config.Config) (codes []string) {
	const pause = time.Second
	tl := &timeline.Timeline{}
	round := func() {
		if tl.CatchingUp() {
			return
		}
		upgrades := measure.Upgrades(tl, settings)
		u := upgrades[len(upgrades)-1]
		for _, cause := range rules.Walker.Established(u, check.RunAll(invariant.Upgrade, u)) {
			if !slices.Contains(codes, cause.Code.Name) {
				codes = append(codes, cause.Code.Name)
			}
		}
	}
	// A run's first round comes after every kind has been listed.
	var next time.Time
	for _, entry := range entries {
		if entry.Type == recording.TypeListed {
			next = entry.Time
		}
	}
	for _, entry := range entries {
		for ; next.Before(entry.Time); next = next.Add(pause) {
			tl.Advance(next)
			round()
		}
		if entry.Type == recording.TypeEnd {
			round()
		}
		tl.Add(entry)
	}
	return codes
}

// lastMoment is the cluster as a recording leaves it, with none of its past.
func lastMoment(entries []recording.Entry) gather.Cluster {
	end := entries[len(entries)-1].Time
	cluster := gather.Cluster{From: end, To: end}
	objects := map[string]kinds.Object{}
	for _, entry := range entries {
		if entry.Log != nil && entry.Log.Error == "" {
			cluster.Logs = append(cluster.Logs, *entry.Log)
		}
		if entry.Object == nil {
			continue
		}
		key := strings.Join([]string{entry.Object.GetObjectKind().GroupVersionKind().Kind, entry.Object.GetNamespace(), entry.Object.GetName()}, "/")
		objects[key] = entry.Object
		if entry.Type == recording.TypeDeleted {
			delete(objects, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		fields := must(runtime.DefaultUnstructuredConverter.ToUnstructured(objects[key]))
		cluster.Objects = append(cluster.Objects, unstructured.Unstructured{Object: fields})
	}
	return cluster
}

func explainDump(t *testing.T, cluster gather.Cluster, settings config.Config) *report.Report {
	t.Helper()
	dir := t.TempDir()
	must(0, must(cluster.MustGather()).Write(dir))
	evidence := must(run.Load([]string{dir}, nil))
	r := must(evidence.Examine(func(tl *timeline.Timeline) (*report.Report, error) { return run.Judge(tl, settings, check.Selection{}) }, false))
	t.Cleanup(func() { logOnFailure(t, r) })
	return r
}
