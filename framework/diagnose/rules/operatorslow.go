package rules

import (
	"cmp"
	"fmt"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
	"github.com/upgradecheck/upgradecheck/monitors/progress"
)

var codeOperatorSlow = Code{
	Name: "OperatorSlow", Family: diagnose.OperatorFamily, Depth: diagnose.Restates,
	Meaning: "an operator made progress, but used the time",
}

var operatorSlow = Rule{Explains: operatorTrouble, Gives: []Code{codeOperatorSlow}, Look: findSlowOperator}

func findSlowOperator(v View, s Symptom) []Finding {
	o := facts.OperatorNamed(v, s.Subject.Name)
	if !o.Behind() || !o.Measured.Started() {
		return nil
	}
	if !o.Measured.Done && (v.Upgrade.Stalled || !progressedRecently(v, o)) {
		return nil
	}
	cause := &Cause{
		Code: codeOperatorSlow, Confidence: diagnose.Likely, Subject: o.Ref,
		Summary: fmt.Sprintf("operator %s used the time: it worked for %s", o.Name, words.Duration(o.Measured.Work.Length())),
		Missing: "why each step takes so long; " + o.Inspect(),
		Remedy:  "nothing is broken: look into this operator, not those after it, or raise budgets.operators." + o.Name + " if this is normal for the cluster",
		Logs:    diagnose.LogsOf(o.OwnPods()...),
	}
	if o.Measured.Done {
		addWronglyBlamed(v, cause, o.Measured.Work.To)
	}
	cause.Chain = []Link{facts.TimeTable(v, cause.Victims)}
	return diagnose.Because(cause)
}

func progressedRecently(v View, o *facts.Operator) bool {
	step := lastStep(v, o)
	return !step.IsZero() && !v.Lasted(step)
}

func lastStep(v View, o *facts.Operator) (last time.Time) {
	u := v.Upgrade
	started := timeline.Latest(o.Measured.Work.From, u.Window.From)
	// Its steps are then those of the nodes, which count for the whole upgrade.
	if o.WorksOnNodes() && u.Quiet.From.After(started.Add(diagnose.WatchLag)) {
		return u.Quiet.From
	}
	for _, workload := range o.Workloads() {
		last = timeline.Latest(last, progress.Rollout(workload, timeline.Span{From: o.Measured.Work.From, To: v.Now}))
	}
	return last
}

// addWronglyBlamed lists as victims those whom ClusterVersion blamed afterwards, and who were only next in the queue.
func addWronglyBlamed(v View, cause *Cause, finished time.Time) {
	afterwards := timeline.Span{From: finished, To: v.Upgrade.Window.To}
	for _, change := range v.Version().Changes {
		message := timeline.Condition(change.Object.Status.Conditions, "Failing").Message
		if !afterwards.Contains(change.Time) || !messages.BlamesWait(message) {
			continue
		}
		named := operators.NamedIn(v.Timeline, message)
		if len(named) != 1 {
			continue
		}
		blamed := v.Upgrade.Operator(named[0])
		if blamed.Work.Contains(change.Time) && facts.WithinBudget(v, blamed) {
			cause.Victims = append(cause.Victims, ref.Operator(blamed.Name))
			cause.Headline = cmp.Or(cause.Headline, v.At(change.Time).Headline())
		}
	}
}
