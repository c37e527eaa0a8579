// Package summary answers "how often, and since when?" over the reports of many runs.
package summary

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Summary is what `summary -o json` prints. Rates and shares are from 0 to 1.
type Summary struct {
	Version      int       `json:"version"`
	Runs         int       `json:"runs"`
	Passed       int       `json:"passed"`
	Failed       int       `json:"failed"`
	Inconclusive int       `json:"inconclusive"`
	From         time.Time `json:"from"`
	To           time.Time `json:"to"`
	Checks       []Count   `json:"checks"`
	Causes       []Count   `json:"causes"`

	Acknowledgement Spread   `json:"acknowledgement"`
	Completion      Spread   `json:"completion"`
	Operators       []Spread `json:"operators"`
	Disruption      []Spread `json:"disruption"`
	// Baseline compares each operator with other runs, the most slowed first.
	Baseline []Change `json:"baseline,omitempty"`
	// Unread are the folders that gave no report, and why.
	Unread []string `json:"unread"`
}

// Count is how often one check, or one cause code, failed.
type Count struct {
	Name string `json:"name"`
	// Runs are those in which a check was not skipped, and for a cause all.
	Runs         int `json:"runs"`
	Failures     int `json:"failures"`
	Warnings     int `json:"warnings"`
	Inconclusive int `json:"inconclusive"`
	// FailureRate is of its Runs, and Share of all the runs that failed.
	FailureRate  float64   `json:"failureRate"`
	Share        float64   `json:"share"`
	FirstFailure time.Time `json:"firstFailure,omitzero"`
	LastFailure  time.Time `json:"lastFailure,omitzero"`
}

// Spread has percentiles by nearest rank, in seconds.
type Spread struct {
	Name    string  `json:"name"`
	Samples int     `json:"samples"`
	P50     float64 `json:"p50"`
	P95     float64 `json:"p95"`
	Max     float64 `json:"max"`
}

// Change is one operator's median against that of the baseline.
type Change struct {
	Name        string  `json:"name"`
	BaselineP50 float64 `json:"baselineP50"`
	P50         float64 `json:"p50"`
	Slower      bool    `json:"slower"`
}

type counts map[string]*Count

func (c counts) add(name string, outcome check.Outcome, at time.Time) {
	if c[name] == nil {
		c[name] = &Count{Name: name}
	}
	count := c[name]
	switch outcome {
	case check.Skip:
		return
	case check.Fail:
		count.Failures++
		count.FirstFailure = timeline.Earliest(count.FirstFailure, at)
		count.LastFailure = timeline.Latest(count.LastFailure, at)
	case check.Warn:
		count.Warnings++
	case check.Inconclusive:
		count.Inconclusive++
	}
	count.Runs++
}

func (c counts) sorted(failedRuns int) []Count {
	list := []Count{}
	for _, count := range c {
		count.FailureRate = ratio(count.Failures, count.Runs)
		count.Share = ratio(count.Failures, failedRuns)
		list = append(list, *count)
	}
	slices.SortFunc(list, func(a, b Count) int {
		return cmp.Or(b.Failures-a.Failures, b.Warnings-a.Warnings, b.Inconclusive-a.Inconclusive, cmp.Compare(a.Name, b.Name))
	})
	return list
}

func ratio(part, all int) float64 { return math.Round(1e4*float64(part)/float64(max(all, 1))) / 1e4 }

// Of sums some reports up.
func Of(reports []*report.Report) *Summary {
	s := &Summary{Version: 1, Runs: len(reports), Unread: []string{}}
	checks := counts{}
	causes := counts{}
	verdicts := map[check.Outcome]int{}
	for _, r := range reports {
		at := r.From
		if r.Snapshot {
			at = r.To
		}
		s.From = timeline.Earliest(s.From, at)
		s.To = timeline.Latest(s.To, at)
		verdicts[r.Verdict]++
		// A code counts once for a run, by the worst check that it explains.
		worst := map[string]check.Outcome{}
		for _, c := range r.Checks {
			checks.add(c.Name, c.Result, at)
			for _, i := range c.Causes {
				if i >= 0 && i < len(r.Causes) && c.Result.Worse(check.Pass) && worst[r.Causes[i].Code.Name] != check.Fail {
					worst[r.Causes[i].Code.Name] = c.Result
				}
			}
		}
		for code, outcome := range worst {
			causes.add(code, outcome, at)
		}
	}
	for _, count := range causes {
		count.Runs = s.Runs
	}
	s.Passed = verdicts[check.Pass]
	s.Failed = verdicts[check.Fail]
	s.Inconclusive = verdicts[check.Inconclusive]
	s.Checks = checks.sorted(s.Failed)
	s.Causes = causes.sorted(s.Failed)
	s.time(reports)
	return s
}

// time takes only what was measured to its end: no snapshot's estimate, and no wait that was cut off.
func (s *Summary) time(reports []*report.Report) {
	var accepted, completed []float64
	operators := map[string][]float64{}
	disruption := map[string][]float64{}
	for _, r := range reports {
		if r.Snapshot {
			continue
		}
		finished := false
		for _, hop := range r.Hops {
			if seconds := hop.Acknowledgement.AcceptedSeconds; seconds != nil {
				accepted = append(accepted, *seconds)
			}
			finished = hop.CompletedSeconds != nil
			if finished {
				completed = append(completed, *hop.CompletedSeconds)
			}
			for _, o := range hop.Operators {
				if o.Done && o.WorkSeconds != nil {
					operators[o.Name] = append(operators[o.Name], *o.WorkSeconds)
				}
			}
		}
		for _, d := range r.Disruption {
			name := d.Backend + " " + d.Connection
			charged := math.Round(1e3*(d.Seconds-d.FaultSeconds-d.ReplacementSeconds)) / 1e3
			if d.Samples > 0 && d.Backend != string(recording.RoleControl) && (finished || charged > 0) {
				disruption[name] = append(disruption[name], charged)
			}
		}
	}
	s.Acknowledgement = spread("acknowledgement", accepted)
	s.Completion = spread("completion", completed)
	s.Operators = spreads(operators)
	s.Disruption = spreads(disruption)
}

func spread(name string, samples []float64) Spread {
	if len(samples) == 0 {
		return Spread{Name: name}
	}
	slices.Sort(samples)
	rank := func(percent int) float64 { return samples[(percent*len(samples)+99)/100-1] }
	return Spread{name, len(samples), rank(50), rank(95), rank(100)}
}

func spreads(samples map[string][]float64) []Spread {
	list := []Spread{}
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		list = append(list, spread(name, samples[name]))
	}
	slices.SortStableFunc(list, func(a, b Spread) int { return cmp.Compare(b.P50, a.P50) })
	return list
}

// Compare calls an operator slower when its median is past the baseline's 95th percentile, and a fifth and a second above its median.
func (s *Summary) Compare(baseline *Summary) {
	for _, now := range s.Operators {
		if i := slices.IndexFunc(baseline.Operators, func(o Spread) bool { return o.Name == now.Name }); i >= 0 {
			then := baseline.Operators[i]
			s.Baseline = append(s.Baseline, Change{now.Name, then.P50, now.P50, now.P50 > max(then.P95, 1.2*then.P50, then.P50+1)})
		}
	}
	slices.SortStableFunc(s.Baseline, func(a, b Change) int { return cmp.Compare(b.P50-b.BaselineP50, a.P50-a.BaselineP50) })
	s.Unread = append(s.Unread, baseline.Unread...)
}
