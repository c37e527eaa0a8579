package rules

import (
	"fmt"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

var codeOperatorVersionNotReported = Code{
	Name: "OperatorVersionNotReported", Family: diagnose.OperatorFamily, Depth: diagnose.Explains, FromSilence: true,
	Meaning: "an operator says that it is finished, but reports no version or the old one",
}

var operatorVersionNotReported = Rule{Explains: operatorTrouble, Gives: []Code{codeOperatorVersionNotReported}, Look: findUnreportedVersion}

func findUnreportedVersion(v View, s Symptom) []Finding {
	o := facts.OperatorNamed(v, s.Subject.Name)
	since := atRestSince(v, o)
	if since.IsZero() || !o.Behind() {
		return nil
	}
	if !o.GotRelease() || o.Rolling() {
		return nil
	}
	cause := &Cause{
		Code: codeOperatorVersionNotReported, Confidence: diagnose.Confirmed, Subject: o.Ref, Since: since, Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("operator %s says that it is finished, but reports %s instead of %s", o.Name, o.Version(), v.Upgrade.To),
		Missing: o.UncollectedWorkloads(),
		Remedy:  advice.Lines(advice.Do("read the operator's log for why it withholds the version, such as an operand without its version annotation"), o.Restart()),
		Logs:    diagnose.LogsOf(o.OwnPods()...),
	}
	if cause.Missing != "" && v.Upgrade.Estimated {
		cause.Confidence = diagnose.Likely // its operands may still be rolling
	}
	rolledOut, rollout := o.RolledOut()
	// Some operators never set Progressing, so its silence proves less.
	if !o.HasProgressed() {
		cause.Confidence = diagnose.Likely
		cause.Urgency = diagnose.WhenChecked
		cause.Since = timeline.Latest(o.Measured.Work.From, rolledOut)
	}
	if cause.Since.IsZero() {
		return nil
	}
	if !rolledOut.IsZero() {
		cause.Chain = append(cause.Chain, rollout)
	}
	cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(o.Ref), "status.conditions and status.versions",
		"For %s it has been Available, not Progressing and not Degraded, yet the version that the upgrade waits for is not in status.versions.", v.Age(cause.Since)))
	cause.Chain = append(cause.Chain, o.LastLogLine()...)
	return diagnose.Found(Finding{Since: cause.Since, Cause: cause})
}

// atRestSince is zero for an operator that is not at rest.
func atRestSince(v View, o *facts.Operator) time.Time {
	stated := o.Progressing().LastTransitionTime.UTC()
	since := facts.Began(o.History, v.Now, func(co *configv1.ClusterOperator) bool { return !operators.Unsettled(co) }, stated)
	if v.Upgrade.Estimated && !since.IsZero() {
		return timeline.Latest(since, stated)
	}
	return since
}
