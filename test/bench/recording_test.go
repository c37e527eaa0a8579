//go:build linux

package bench

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// A shared host's speed can change by half within a minute, so these benchmarks take turns between the two sizes, and give each about as much time.

// BenchmarkExplainRecording judges, diagnoses and renders four hours of 500 nodes and 15,000 pods, and the same with ten times the events.
func BenchmarkExplainRecording(b *testing.B) {
	const turns, smallPerTurn = 4, 10
	binary, small, large := build(b), writeSynthetic(b, 1), writeSynthetic(b, 10)
	for b.Loop() {
		for range turns {
			for i := range smallPerTurn {
				if small.explain(b, binary); i == smallPerTurn/2 {
					large.explain(b, binary)
				}
			}
		}
	}
	atMost(b, small.meanSeconds(), 10, "s")
	atMost(b, small.peakMB, 500, "peak-MB")
	b.ReportMetric(large.meanSeconds(), "s-at-10x")
	b.ReportMetric(large.peakMB, "peak-MB-at-10x")
	atMost(b, large.peakMB/small.peakMB, 5, "times-the-memory")
	atMost(b, large.meanSeconds()/small.meanSeconds(), 12, "times-slower")
}

// syntheticFile is a recording, and what explaining it has taken so far.
type syntheticFile struct {
	path   string
	runs   int
	took   time.Duration
	peakMB float64
}

func writeSynthetic(b *testing.B, churn int) *syntheticFile {
	b.Helper()
	file := must(os.Create(filepath.Join(b.TempDir(), "recording.jsonl")))
	buffer, lines := bufio.NewWriter(file), 0
	upgrade := &synthetic{churn: churn}
	upgrade.play(func(entry recording.Entry) {
		lines++
		must(0, recording.Write(buffer, []recording.Entry{entry}))
	})
	must(0, errors.Join(buffer.Flush(), file.Sync(), file.Close()))
	b.Logf("churn %d: %d lines, %d MB", churn, lines, must(os.Stat(file.Name())).Size()/1e6)
	return &syntheticFile{path: file.Name()}
}

func (f *syntheticFile) explain(b *testing.B, binary string) {
	b.Helper()
	p := start(b, binary, "explain", f.path)
	if r := p.report(); len(r.Causes) != 1 || r.Causes[0].Code.Name != "BudgetImpossible" {
		b.Fatal(p.log())
	}
	f.runs, f.took, f.peakMB = f.runs+1, f.took+time.Since(p.began), max(f.peakMB, p.peakMB())
}

func (f *syntheticFile) meanSeconds() float64 { return f.took.Seconds() / float64(f.runs) }

// BenchmarkLiveRound is what a live run does between two pauses, at the end of the same two recordings.
func BenchmarkLiveRound(b *testing.B) {
	const rounds = 500
	small, large := liveRound(b, 1), liveRound(b, 10)
	var tookSmall, tookLarge time.Duration
	for b.Loop() {
		for range rounds {
			tookSmall += small()
			tookLarge += large()
		}
	}
	b.ReportMetric(tookSmall.Seconds()*1000/float64(b.N*rounds), "ms/round")
	b.ReportMetric(tookLarge.Seconds()*1000/float64(b.N*rounds), "ms/round-at-10x")
	atMost(b, float64(tookLarge)/float64(tookSmall), 1.5, "times-slower")
}

// liveRound returns a function that times one more round.
func liveRound(b *testing.B, churn int) func() time.Duration {
	b.Helper()
	t := &timeline.Timeline{}
	upgrade := &synthetic{churn: churn}
	upgrade.play(func(entry recording.Entry) {
		if entry.End == nil {
			t.Add(entry)
		}
	})
	settings := must(run.RecordedConfig(t))
	round := func() time.Duration {
		began := time.Now()
		t.Advance(t.End.Add(time.Millisecond))
		u := measure.Upgrades(t, settings)[0]
		if causes := rules.Walker.Established(u, check.RunAll(invariant.Upgrade, u)); len(causes) != 1 {
			b.Fatal(causes)
		}
		return time.Since(began)
	}
	round() // the first one sorts what was added
	return round
}
