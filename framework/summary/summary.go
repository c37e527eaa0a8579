// Package summary answers "how often, and since when?" over the reports of many runs.
package summary

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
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
	// Subjects splits each cause by what it is about.
	Subjects []Count `json:"subjects"`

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
	// FailedIn and WarnedIn are the runs' folders, the oldest first.
	FailedIn []string `json:"failedIn,omitempty"`
	WarnedIn []string `json:"warnedIn,omitempty"`
	// Trend is "" for what never failed.
	Trend Trend `json:"trend,omitempty"`

	// passedSince is set if a run that could have failed did not, after the first that did.
	passedSince bool
}

// Trend is how a failure has gone over time.
type Trend string

// The trends.
const (
	// New failures were not there at first, and have been in every run since they began.
	New Trend = "new"
	// Steady failures are in every run.
	Steady Trend = "steady"
	// Flaky failures have come and gone.
	Flaky Trend = "flaky"
)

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

func (c counts) add(name string, outcome check.Outcome, r *report.Report) {
	at := timeOf(r)
	if c[name] == nil {
		c[name] = &Count{Name: name}
	}
	count := c[name]
	switch outcome {
	case check.Skip:
		return
	case check.Fail:
		count.Failures++
		count.FailedIn = append(count.FailedIn, r.Dir)
		count.FirstFailure = timeline.Earliest(count.FirstFailure, at)
		count.LastFailure = timeline.Latest(count.LastFailure, at)
	case check.Warn:
		count.Warnings++
		count.WarnedIn = append(count.WarnedIn, r.Dir)
	case check.Inconclusive:
		count.Inconclusive++
	}
	count.passedSince = count.passedSince || (count.Failures > 0 && !outcome.Worse(check.Warn))
	count.Runs++
}

func timeOf(r *report.Report) time.Time {
	if r.Snapshot {
		return r.To
	}
	return r.From
}

// addRun takes the worst outcome of each name that a run has. One that the run does not have has passed, if the run was conclusive.
func (c counts) addRun(worst map[string]check.Outcome, r *report.Report) {
	for name, outcome := range worst {
		c.add(name, outcome, r)
	}
	for name, count := range c {
		if worst[name] == "" && count.Failures > 0 && r.Verdict != check.Inconclusive {
			count.passedSince = true
		}
	}
}

func (c *Count) trend(judged int) Trend {
	switch {
	case c.Failures == 0:
		return ""
	case c.passedSince:
		return Flaky
	case c.Failures >= judged && judged > 1:
		return Steady
	}
	return New
}

func (c counts) sorted(failedRuns, unjudged int) []Count {
	list := []Count{}
	for _, count := range c {
		count.FailureRate = ratio(count.Failures, count.Runs)
		count.Share = ratio(count.Failures, failedRuns)
		count.Trend = count.trend(count.Runs - max(count.Inconclusive, unjudged))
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
	subjects := counts{}
	verdicts := map[check.Outcome]int{}
	for _, r := range slices.SortedStableFunc(slices.Values(reports), func(a, b *report.Report) int { return timeOf(a).Compare(timeOf(b)) }) {
		s.From = timeline.Earliest(s.From, timeOf(r))
		s.To = timeline.Latest(s.To, timeOf(r))
		verdicts[r.Verdict]++
		for _, c := range r.Checks {
			checks.add(c.Name, c.Result, r)
		}
		causes.addRun(worstBy(r, func(c diagnose.Cause) string { return c.Code.Name }), r)
		subjects.addRun(worstBy(r, subjectOf), r)
	}
	for _, byCause := range []counts{causes, subjects} {
		for _, count := range byCause {
			count.Runs = s.Runs
		}
	}
	s.Passed = verdicts[check.Pass]
	s.Failed = verdicts[check.Fail]
	s.Inconclusive = verdicts[check.Inconclusive]
	s.Checks = checks.sorted(s.Failed, 0)
	s.Causes = causes.sorted(s.Failed, s.Inconclusive)
	s.Subjects = subjects.sorted(s.Failed, s.Inconclusive)
	s.time(reports)
	return s
}

// worstBy counts a cause once for a run, by the worst check that it explains.
func worstBy(r *report.Report, nameOf func(diagnose.Cause) string) map[string]check.Outcome {
	worst := map[string]check.Outcome{}
	for _, c := range r.Checks {
		for _, i := range c.Causes {
			if i < 0 || i >= len(r.Causes) || !c.Result.Worse(check.Pass) {
				continue
			}
			if name := nameOf(r.Causes[i]); worst[name] != check.Fail {
				worst[name] = c.Result
			}
		}
	}
	return worst
}

// generatedEnd is what controllers add to the name of a workload's pod. Kubernetes uses no vowels there.
var generatedEnd = regexp.MustCompile(`(-[b-df-hj-np-tv-xz24-9]{6,10})?-[b-df-hj-np-tv-xz24-9]{5}$`)

// subjectOf is the same for the pods of one workload, whose names differ from run to run.
func subjectOf(c diagnose.Cause) string {
	subject := c.Subject
	if subject.Kind == "Pod" {
		subject.Name = generatedEnd.ReplaceAllString(subject.Name, "-*")
	}
	return c.Code.Name + " " + subject.Kind + "/" + subject.String()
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
