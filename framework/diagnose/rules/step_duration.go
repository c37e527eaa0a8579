package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// snapshotIsBlocked says what holds a late upgrade up now, which is all that a snapshot can show.
var snapshotIsBlocked = Rule{Explains: Kinds{symptom.UpgradeSlow}, Look: findBlockInSnapshot}

func findBlockInSnapshot(v View, s Symptom) []Finding {
	if !v.Upgrade.Estimated {
		return nil
	}
	return diagnose.Found(Finding{Next: []Symptom{symptom.UpgradeUnfinished.Of(s.Subject)}, Ignore: []Code{diagnose.Unknown, codeOperatorSlow}})
}

// timeWasUsed finds who used the time. Whoever was at work when it ran out is a victim.
var timeWasUsed = Rule{Explains: Kinds{symptom.UpgradeSlow}, Look: findWhoUsedTheTime}

func findWhoUsedTheTime(v View, s Symptom) []Finding {
	u := v.Upgrade
	unrecorded := u.Window.From.Sub(u.Accepted)
	switch {
	case u.Estimated:
		return diagnose.Found(lateInSnapshot(v))
	case u.Stalled:
		return diagnose.Ask(measure.Unfinished(u.Quiet))
	case unrecorded > v.Span.Length()/2:
		return diagnose.Because(v.Unknown(s.Subject, "the upgrade used most of its time before the recording began",
			"a recording from the request on: start `upgradecheck watch` before the next upgrade",
			v.Link(v.CLI.Get(s.Subject), "history[0].startedTime", "It was accepted %s before the recording began.", words.Duration(unrecorded))))
	case timeAtWork(u.Operators) < v.Span.Length()/2:
		return diagnose.Found(Finding{
			Next: []Symptom{releaseNotApplied.Of(s.Subject)},
			Cause: v.Unknown(s.Subject, "the upgrade was slow, but no operator was at work for most of that time",
				"the cluster-version operator's log: "+v.CLI.CVOLog(), facts.TimeTable(v, nil)),
		})
	}
	return diagnose.Found(slowestOperator(v))
}

func lateInSnapshot(v View) Finding {
	u := v.Upgrade
	overBudget := func(o operators.Operator) bool { return o.Work.Open && !facts.WithinBudget(v, o) }
	if u.Stalled || slices.ContainsFunc(u.Operators, overBudget) {
		return Finding{Next: []Symptom{symptom.UpgradeUnfinished.Of(ref.Version())}}
	}
	unknown := v.Unknown(ref.Version(), "the upgrade is late, and a snapshot does not show where the time went",
		"a recording: start `upgradecheck watch` before the next upgrade",
		v.Link(v.CLI.Get(ref.Version()), "history[0].startedTime", "It has run for %s, and nothing is seen to block it now.", v.Age(u.Accepted)))
	unknown.Logs = facts.CVOLogs(v)
	return Finding{Cause: unknown}
}

func timeAtWork(all []operators.Operator) time.Duration {
	var working []timeline.Span
	for _, o := range all {
		if o.Started() {
			working = append(working, o.Work)
		}
	}
	return timeline.Total(working)
}

// slowestOperator is the one that took the largest share of its own budget.
func slowestOperator(v View) Finding {
	u := v.Upgrade
	share := func(o operators.Operator) float64 {
		return float64(o.Work.Length()) / float64(v.Upgrade.Limits.Operator(o.Name).Fail.Duration)
	}
	slowest := slices.MaxFunc(u.Operators, func(a, b operators.Operator) int { return cmp.Compare(share(a), share(b)) })
	finding := Finding{Next: []Symptom{symptom.OperatorBehind.Of(ref.Operator(slowest.Name)).During(slowest.Work)}, Apart: true}

	deadline := u.Accepted.Add(v.Limits().Completion.Fail.Duration)
	if deadline.After(v.Span.To) {
		deadline = u.Accepted.Add(v.Limits().Completion.Warn.Duration)
	}
	for _, o := range u.Operators {
		cameLater := o.Work.From.After(slowest.Work.From)
		if cameLater && o.Work.Contains(deadline) && facts.WithinBudget(v, o) {
			finding.Victims = append(finding.Victims, ref.Operator(o.Name))
		}
	}
	return finding
}
