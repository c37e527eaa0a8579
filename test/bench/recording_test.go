//go:build linux

package bench

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// BenchmarkExplainRecording judges, diagnoses and renders four hours of 500 nodes and 15,000 pods, and then the same with ten times the events.
func BenchmarkExplainRecording(b *testing.B) {
	binary := build(b)
	var usual time.Duration
	for _, churn := range []int{1, 10} {
		b.Run(fmt.Sprint("churn-", churn), func(b *testing.B) {
			file := must(os.Create(filepath.Join(b.TempDir(), "recording.jsonl")))
			buffer, lines := bufio.NewWriter(file), 0
			synthesize(churn, func(entry recording.Entry) {
				lines++
				must(0, recording.Write(buffer, []recording.Entry{entry}))
			})
			must(0, errors.Join(buffer.Flush(), file.Close()))
			var peak float64
			for b.Loop() {
				p := start(b, binary, "explain", file.Name())
				if r := p.report(); len(r.Causes) != 1 || r.Causes[0].Code != diagnose.BudgetImpossible {
					b.Fatal(p.log())
				}
				peak = max(peak, p.peakMB())
			}
			took := b.Elapsed() / time.Duration(b.N)
			b.ReportMetric(float64(lines), "lines")
			b.ReportMetric(float64(must(os.Stat(file.Name())).Size())/1e6, "file-MB")
			if churn == 1 {
				usual = took
				atMost(b, took.Seconds(), 10, "s")
				atMost(b, peak, 500, "peak-MB")
			} else if b.ReportMetric(peak, "peak-MB"); usual > 0 {
				atMost(b, float64(took)/float64(usual), 12, "times-slower")
			}
		})
	}
}

// BenchmarkLiveRound is what a live run does between two pauses, at the end of the same two recordings.
func BenchmarkLiveRound(b *testing.B) {
	var usual time.Duration
	for _, churn := range []int{1, 10} {
		b.Run(fmt.Sprint("churn-", churn), func(b *testing.B) {
			t := &timeline.Timeline{}
			synthesize(churn, func(entry recording.Entry) {
				if entry.End == nil {
					t.Add(entry)
				}
			})
			settings := must(run.RecordedConfig(t))
			round := func() {
				t.Advance(t.End.Add(time.Millisecond))
				u := invariant.Measure(t, settings)[0]
				if causes := diagnose.Established(t, settings, u, u.Results()); len(causes) != 1 {
					b.Fatal(causes)
				}
			}
			round()
			const rounds = 50
			for b.Loop() {
				for range rounds {
					round()
				}
			}
			took := b.Elapsed() / time.Duration(b.N*rounds)
			if b.ReportMetric(took.Seconds()*1000, "ms/round"); churn == 1 {
				usual = took
			} else if usual > 0 {
				atMost(b, float64(took)/float64(usual), 2, "times-slower")
			}
		})
	}
}
