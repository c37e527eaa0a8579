package rules

import (
	"fmt"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

var codeOperatorStatusStale = Code{
	Name: "OperatorStatusStale", Family: diagnose.OperatorFamily, Depth: diagnose.Explains, FromSilence: true,
	Meaning: "an operator's operands have rolled out, but its status has not moved since",
}

var operatorStatusStale = Rule{Explains: operatorTrouble, Gives: []Code{codeOperatorStatusStale}, Look: findStaleStatus}

func findStaleStatus(v View, s Symptom) []Finding {
	o := facts.OperatorNamed(v, s.Subject.Name)
	if !o.Behind() || !operators.Progressing(o.ClusterOperator) || o.WorksOnNodes() {
		return nil
	}
	rolledOut, rollout := o.RolledOut()
	written := o.History.Since(v.Now, func(co *configv1.ClusterOperator) bool { return co == o.ClusterOperator })
	// The first version in a recording is no write.
	wroteSince := written.After(timeline.Latest(rolledOut, o.History.Changes[0].Time).Add(diagnose.WatchLag))
	if rolledOut.IsZero() || wroteSince {
		return nil
	}
	since := timeline.Latest(rolledOut, written)
	progressing := facts.Describe(o.Progressing())
	return diagnose.Found(Finding{Since: since, Cause: &Cause{
		Code: codeOperatorStatusStale, Confidence: diagnose.Likely, Subject: o.Ref, Since: since, Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("operator %s has not noticed that its operands finished rolling out at %s", o.Name, words.Clock(rolledOut)),
		Chain: []Link{
			rollout,
			v.Link(v.CLI.Get(o.Ref), progressing, "Its status has not moved since %s, %s ago, and is still %s", words.Clock(written), v.Age(written), progressing),
		},
		Missing: "whether it waits for something other than its workloads; " + o.Inspect(),
		Remedy:  advice.Lines(o.Restart()),
		Logs:    diagnose.LogsOf(o.OwnPods()...),
	}})
}
