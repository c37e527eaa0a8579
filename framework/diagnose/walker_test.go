package diagnose

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

var (
	began = time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	ended = began.Add(time.Hour)

	reported = &symptom.Kind{Name: "reported", Effect: symptom.Blocks}
	inner    = &symptom.Kind{Name: "inner"}

	deep    = Code{Name: "Deep", Depth: Explains}
	shallow = Code{Name: "Shallow", Depth: Restates}
)

func rule(kind *symptom.Kind, look func(symptom.Symptom) Finding) Rule {
	return Rule{Explains: []*symptom.Kind{kind}, Gives: []Code{deep, shallow}, Look: func(_ View, s symptom.Symptom) []Finding { return Found(look(s)) }}
}

func cause(code Code, node string) *Cause {
	return &Cause{Code: code, Confidence: Confirmed, Subject: ref.Node(node)}
}

// asksInner leads from the reported symptom to the inner one, and has a shallow answer of its own.
var asksInner = rule(reported, func(s symptom.Symptom) Finding {
	return Finding{
		Links: []Link{{Statement: "outer"}}, Victims: []ref.Object{s.Subject},
		Next: []symptom.Symptom{inner.Of(s.Subject)}, Cause: cause(shallow, s.Subject.Name),
	}
})

// explain diagnoses a failed check for each of some nodes, whose symptom has lasted an hour.
func explain(rules []Rule, nodes ...string) Diagnosis {
	recorded := &timeline.Timeline{}
	recorded.Add(recording.Entry{Time: began, Type: recording.TypeHeader, Header: &recording.Header{Version: recording.Version, Command: "watch"}})
	recorded.Add(recording.Entry{Time: ended, Type: recording.TypeEnd, End: &recording.End{}})
	var results []check.Result
	for _, node := range nodes {
		s := reported.Of(ref.Node(node)).During(timeline.Span{From: began, To: ended, Open: true})
		results = append(results, check.Result{Outcome: check.Fail, Symptoms: []symptom.Symptom{s}})
	}
	return NewWalker(rules).Explain(measure.Upgrades(recorded, config.Default()), results)
}

func wantCauses(t *testing.T, d Diagnosis, want ...string) {
	t.Helper()
	var got []string
	for _, c := range d.Causes {
		got = append(got, c.Code.Name+" "+c.Subject.Name+" "+string(c.Confidence))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the causes are %q, want %q", got, want)
	}
}

func TestOneCauseIsOneEntry(t *testing.T) {
	shared := rule(inner, func(symptom.Symptom) Finding {
		return Finding{Links: []Link{{Statement: "inner"}}, Cause: cause(deep, "m1")}
	})
	d := explain([]Rule{asksInner, shared}, "w1", "w2")
	wantCauses(t, d, "Deep m1 confirmed")
	found := d.Causes[0]
	if !slices.Equal(found.Chain, []Link{{Statement: "outer"}, {Statement: "inner"}}) {
		t.Errorf("the chain is %v", found.Chain)
	}
	if !slices.Equal(found.Victims, []ref.Object{ref.Node("w1"), ref.Node("w2")}) {
		t.Errorf("the victims are %v", found.Victims)
	}
	if !slices.EqualFunc(d.OfResult, [][]int{{0}, {0}}, slices.Equal) {
		t.Errorf("the results have the causes %v", d.OfResult)
	}
}

func TestASymptomIsNeverConfirmed(t *testing.T) {
	wantCauses(t, explain([]Rule{asksInner}, "w1"), "Shallow w1 likely")
}

func TestACauseBeganNoLaterThanItsVictim(t *testing.T) {
	for name, c := range map[string]struct {
		since, victimSince time.Time
		want               string
	}{
		"with the symptom":    {began, time.Time{}, "Deep m1 confirmed"},
		"a moment ago":        {ended.Add(-time.Second), time.Time{}, "Shallow w1 likely"},
		"before its victim":   {began, began.Add(time.Minute), "Deep m1 confirmed"},
		"long after a victim": {began.Add(10 * time.Minute), began, "Shallow w1 likely"},
	} {
		t.Run(name, func(t *testing.T) {
			dated := rule(inner, func(symptom.Symptom) Finding {
				return Finding{Since: c.since, VictimSince: c.victimSince, Cause: cause(deep, "m1")}
			})
			wantCauses(t, explain([]Rule{asksInner, dated}, "w1"), c.want)
		})
	}
}

func TestACircleOfRulesEnds(t *testing.T) {
	asksItself := rule(inner, func(s symptom.Symptom) Finding { return Finding{Next: []symptom.Symptom{s}} })
	answers := rule(inner, func(symptom.Symptom) Finding { return Finding{Cause: cause(deep, "m1")} })
	wantCauses(t, explain([]Rule{asksInner, asksItself, answers}, "w1"), "Deep m1 confirmed")
}

func TestARuleThatPanicsSparesTheOtherSymptoms(t *testing.T) {
	fragile := rule(inner, func(s symptom.Symptom) Finding {
		if s.Subject.Name == "w1" {
			panic("oops")
		}
		return Finding{Cause: cause(deep, "m1")}
	})
	d := explain([]Rule{asksInner, fragile}, "w1", "w2")
	wantCauses(t, d, "Deep m1 confirmed", "Unknown w1 unknown")
	if summary := d.Causes[1].Summary; !strings.Contains(summary, "oops") {
		t.Errorf("the summary is %q", summary)
	}
}
