package diagnose

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// Diagnosis holds the causes of some results.
type Diagnosis struct {
	// Causes come most important first.
	Causes []Cause
	// OfResult has, for each result, the indexes of its causes.
	OfResult [][]int
	// Failures has, for each result, what its failed assertions led to, before any of that was merged.
	Failures [][]Failure
}

// Failure is one finding behind a failed assertion.
type Failure struct {
	// Code is that of the report's entry that the finding became part of.
	Code    Code
	Subject ref.Object
}

// Explain diagnoses the symptoms of some results together, since one cause usually fails several checks.
func (w *Walker) Explain(upgrades []*measure.Upgrade, results []check.Result) Diagnosis {
	d := w.newDiagnosis(upgrades)
	ofResult := d.addResults(results)
	diagnosis := Diagnosis{Causes: []Cause{}, OfResult: make([][]int, len(results)), Failures: d.failures}
	index := map[*entry]int{}
	for i, e := range d.entries {
		diagnosis.Causes = append(diagnosis.Causes, e.cause())
		index[e] = i
	}
	for i, entries := range ofResult {
		for _, e := range entries.items {
			diagnosis.OfResult[i] = append(diagnosis.OfResult[i], index[e])
		}
		slices.Sort(diagnosis.OfResult[i])
	}
	return diagnosis
}

// diagnosis gathers causes, and holds that one cause is one entry.
type diagnosis struct {
	walker   *Walker
	upgrades []*measure.Upgrade
	entries  []*entry
	byKey    map[string]*entry
	// explained keeps a symptom that several checks report from being walked again.
	explained map[symptom.Symptom][]Cause
	cache     map[cacheKey]any
	// failures is indexed as the results.
	failures [][]Failure
}

func (w *Walker) newDiagnosis(upgrades []*measure.Upgrade) *diagnosis {
	return &diagnosis{walker: w, upgrades: upgrades, byKey: map[string]*entry{}, explained: map[symptom.Symptom][]Cause{}, cache: map[cacheKey]any{}}
}

func (d *diagnosis) last() *measure.Upgrade { return d.upgrades[len(d.upgrades)-1] }

// addResults returns the entries of each result.
func (d *diagnosis) addResults(results []check.Result) []orderedSet[*entry] {
	ofResult := make([]orderedSet[*entry], len(results))
	d.failures = make([][]Failure, len(results))
	explainAll := func(accompanying bool, add func(Cause) *entry) {
		for i, result := range results {
			for _, s := range result.Symptoms {
				if (s.Kind.Effect == symptom.Accompanies) != accompanying {
					continue
				}
				for _, cause := range d.explain(s) {
					cause.accompanies = accompanying
					cause.failed = result.Outcome == check.Fail && !s.OnlyWarns && !d.isQuarantined(result, cause)
					cause.blocks = d.last().Plan == nil && blocks(s, cause)
					e := add(cause)
					ofResult[i].add(e)
					if !s.OnlyWarns {
						d.failures[i] = append(d.failures[i], failureIn(e, cause))
					}
				}
			}
		}
	}
	explainAll(false, d.add)
	d.addQuietVictims()
	// These come last, when all that they may be a side effect of is known.
	explainAll(true, d.addAccompanying)
	slices.SortStableFunc(d.entries, compareEntries)
	return ofResult
}

// isQuarantined keeps a known cause from coming before a new one that fails the same check.
func (d *diagnosis) isQuarantined(result check.Result, cause Cause) bool {
	waivers := d.last().Config.WaiversAt(d.last().Timeline.End)
	return slices.ContainsFunc(waivers, func(w config.Waiver) bool { return w.Matches(result.Name, cause.Code.Name, cause.Subject) })
}

// failureIn takes a side effect for the cause that it was put down to.
func failureIn(e *entry, cause Cause) Failure {
	if e.Code != cause.Code {
		return Failure{e.Code, e.Subject}
	}
	return Failure{cause.Code, cause.Subject}
}

// blocks tells what the upgrade waits for from what it only suffers.
func blocks(s symptom.Symptom, cause Cause) bool {
	switch {
	case cause.Code == Unknown:
		return false
	case s.Kind.Effect == symptom.BlocksIfNew:
		return !cause.Preexisting
	}
	return s.Kind.Effect == symptom.Blocks || cause.Priority == First
}

func (d *diagnosis) view(s symptom.Symptom) View {
	u := d.last()
	if i := slices.IndexFunc(d.upgrades, func(u *measure.Upgrade) bool { return u.Index == s.Hop }); i >= 0 {
		u = d.upgrades[i]
	}
	return View{Timeline: u.Timeline, Upgrade: u, Span: s.Span, Now: s.Last(), CLI: advice.For(u.Timeline), cache: d.cache}
}

// explain gives an unknown cause if a rule panics. The check's result stands.
func (d *diagnosis) explain(s symptom.Symptom) []Cause {
	s.OnlyWarns = false // the causes are the same either way
	if causes, known := d.explained[s]; known {
		return causes
	}
	var causes []Cause
	bug := panics.Catch(func() { causes = (&walk{Walker: d.walker}).search(d.view(s), s) })
	if bug != "" {
		causes = []Cause{{
			Code: Unknown, Confidence: Unsure, Subject: ref.Object{Kind: "Diagnosis", Name: s.Subject.Name},
			Summary: "the diagnosis " + words.Excerpt(bug),
			Missing: "all that the broken rule would have found",
			Remedy:  "report the bug with this recording; `upgradecheck explain` of a mended release can read it",
		}}
	}
	d.explained[s] = causes
	return causes
}

func (d *diagnosis) add(cause Cause) *entry {
	key := cause.Key()
	if e := d.byKey[key]; e != nil {
		e.merge(cause)
		return e
	}
	d.byKey[key] = newEntry(cause)
	d.entries = append(d.entries, d.byKey[key])
	return d.byKey[key]
}

// addAccompanying puts restarts, an event or an alert down to a known cause that covers the same object.
func (d *diagnosis) addAccompanying(cause Cause) *entry {
	objects := slices.Concat([]ref.Object{cause.Subject}, cause.Affected)
	for _, known := range d.entries {
		deeper := known.Code != cause.Code && known.Code != Unknown
		endedFirst := known.Healed && !cause.Healed
		if deeper && !endedFirst && slices.ContainsFunc(objects, known.covers) {
			known.failed = known.failed || cause.failed
			return known
		}
	}
	return d.add(cause)
}

// addQuietVictims finds the victims that broke no budget: operators that are unsettled at the end, for a cause that is already known.
func (d *diagnosis) addQuietVictims() {
	u := d.last()
	if u.Accepted.IsZero() || len(d.entries) == 0 {
		return
	}
	for _, series := range u.Timeline.Operators.In("") {
		since := series.Since(u.Timeline.End, operators.Unsettled)
		if since.IsZero() {
			continue
		}
		unsettled := symptom.OperatorUnsettled.Of(ref.Operator(series.Name)).During(timeline.Span{From: since, To: u.Timeline.End, Open: true})
		unsettled.Hop = u.Index
		for _, cause := range d.explain(unsettled) {
			if known := d.byKey[cause.Key()]; known != nil && !known.Healed {
				known.merge(cause)
			}
		}
	}
}
