package replay

import (
	"bytes"
	"compress/gzip"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/run"
)

func unzip(t *testing.T, path string) []byte {
	t.Helper()
	packed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestTracesOfTheRealCVO(t *testing.T) {
	const never = -1
	for _, trace := range []struct {
		name     string
		accepted []float64
		exit     int
		ack      check.Outcome
		state    string
		cause    string
	}{
		{"0-install", nil, 0, "skip", "idle", ""},
		{"a-healthy", []float64{3.3}, 0, "pass", "completed", ""},
		{"a3-healthy-settled-before-and-after", []float64{3.1}, 0, "pass", "completed", ""},
		{"c-sigterm", []float64{3.4}, 0, "pass", "completed", ""},
		{"b-sigkill", []float64{141.0}, 0, "warn", "completed", "CVOLeaderAbsent openshift-cluster-version/version confirmed healed"},
		{"h1-cvo-cut-off-from-api", []float64{319.1}, 0, "warn", "completed", "CVOLeaderAbsent openshift-cluster-version/version confirmed healed"},
		{"i-retrieval-pod-hangs", []float64{483.2}, 0, "warn", "completed", "PayloadRetrievalFailed openshift-cluster-version/version--jrwph confirmed healed"},
		{"f2-refused-upgradeable-false", []float64{350.5}, 0, "warn", "completed", "PreconditionFailed kube-apiserver confirmed preexisting healed"},
		{"f1-refused-unsigned", []float64{never}, 1, "fail", "rejected", "PayloadUnverified version confirmed"},
		{"f3-refused-version-not-available", []float64{never}, 1, "fail", "rejected", "RequestInvalid version confirmed"},
		{"d-version-never-reported", []float64{3.3}, 1, "pass", "completed", "OperatorVersionNotReported monitoring confirmed healed"},
		{"e-degraded-unavailable", []float64{3.6}, 0, "pass", "completed", "OperatorUnhealthy monitoring likely healed"},
		{"g-rollback", []float64{3.4, 3.2}, 0, "pass", "completed", ""},
	} {
		t.Run(trace.name, func(t *testing.T) {
			r := judge(t, read(t, unzip(t, "testdata/traces/"+trace.name+".jsonl.gz")), nil)
			want := expectation{Exit: trace.exit, State: trace.state, Checks: map[string]check.Outcome{"acknowledges": trace.ack, "connection/new": "skip"}}
			if trace.cause != "" {
				want.Causes = []string{trace.cause}
			}
			want.verify(t, r)
			var accepted []float64
			for i, hop := range r.Hops {
				if accepted = append(accepted, never); hop.Acknowledgement.AcceptedSeconds != nil {
					accepted[i] = math.Round(*hop.Acknowledgement.AcceptedSeconds*10) / 10
				}
				if last := i == len(r.Hops)-1; hop.Superseded == last || (hop.Superseded && hop.CompletedSeconds != nil) {
					t.Errorf("hop %d: superseded is %t", i, hop.Superseded)
				}
			}
			if !slices.Equal(accepted, trace.accepted) {
				t.Errorf("accepted after %v, want %v", accepted, trace.accepted)
			}
		})
	}
}

func TestAHealedBlipOfARealOperatorFailsOnlyWhenStrict(t *testing.T) {
	settings := config.Default()
	settings.Strict = true
	r := must(run.Judge(read(t, unzip(t, "testdata/traces/e-degraded-unavailable.jsonl.gz")), settings, check.Selection{}))
	expectation{Exit: 1, Causes: []string{"OperatorUnhealthy monitoring likely healed"}, Says: []string{"in all, from --strict"}}.verify(t, r)
}

// The trace's own lines give these: accepted at 6.17 s, first waited on at
// 6.49 s, done at 15.64 s; dns is Progressing at 212.51 s, before it is waited on.
func TestOperatorsAreTimedFromTheirFirstSign(t *testing.T) {
	r := judge(t, read(t, unzip(t, "testdata/traces/e-degraded-unavailable.jsonl.gz")), nil)
	got := map[string][2]float64{}
	for _, o := range r.Hops[0].Operators {
		got[o.Name] = [2]float64{math.Round(*o.QueuedSeconds), math.Round(*o.WorkSeconds)}
	}
	want := map[string][2]float64{
		"etcd": {0, 9}, "kube-apiserver": {0, 13}, "monitoring": {15, 8}, "ingress": {15, 12}, "dns": {206, 8}, "machine-config": {216, 12},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("queued and working are %v, want %v", got, want)
	}
}

func TestNoPrefixOfATracePassesBetweenRequestAndCompletion(t *testing.T) {
	lines := bytes.SplitAfter(unzip(t, "testdata/traces/a-healthy.jsonl.gz"), []byte("\n"))
	for n := 1; n < len(lines); n++ {
		r := judge(t, read(t, bytes.Join(lines[:n], nil)), nil)
		if underWay := len(r.Hops) > 0 && r.Hops[0].CompletedSeconds == nil; underWay && r.ExitCode() != 3 {
			t.Errorf("the first %d lines give exit %d", n, r.ExitCode())
		}
	}
}

func TestRepeatedLinesChangeNothing(t *testing.T) {
	paths, err := filepath.Glob("testdata/traces/*.gz")
	if err != nil || len(paths) == 0 {
		t.Fatal("no traces", err)
	}
	for _, path := range paths {
		content := unzip(t, path)
		var doubled []byte
		for line := range bytes.Lines(content) {
			doubled = append(append(doubled, line...), line...)
		}
		var once, twice bytes.Buffer
		if err := judge(t, read(t, content), nil).WriteJSON(&once); err != nil {
			t.Fatal(err)
		}
		if err := judge(t, read(t, doubled), nil).WriteJSON(&twice); err != nil {
			t.Fatal(err)
		}
		if once.String() != twice.String() {
			t.Errorf("%s gives another report with each line twice", path)
		}
	}
}
