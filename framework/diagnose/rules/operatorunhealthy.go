package rules

import (
	"cmp"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

var codeOperatorUnhealthy = Code{
	Name: "OperatorUnhealthy", Family: diagnose.OperatorFamily, Depth: diagnose.Restates,
	Meaning: "an operator is unavailable, Degraded or unsettled, and its own message is as deep as the evidence goes",
}

var operatorUnhealthy = Rule{Explains: operatorTrouble, Gives: []Code{codeOperatorUnhealthy}, Look: findComplaint}

func findComplaint(v View, s Symptom) []Finding {
	o := facts.OperatorNamed(v, s.Subject.Name)
	complaint := o.Progressing()
	if len(o.Complaints) > 0 {
		complaint = o.Complaints[0]
	} else if o.Behind() || complaint.Status != configv1.ConditionTrue {
		return nil
	}
	since := facts.Began(o.History, v.Now, func(co *configv1.ClusterOperator) bool {
		return timeline.Condition(co.Status.Conditions, complaint.Type).Status == complaint.Status
	}, complaint.LastTransitionTime.Time)
	finding := Finding{Cause: &Cause{
		Code: codeOperatorUnhealthy, Confidence: diagnose.Likely, Subject: o.Ref, Since: since,
		Summary: fmt.Sprintf("operator %s is %s", o.Name, facts.Describe(complaint)),
		Missing: cmp.Or(o.UncollectedWorkloads(), "none of its pods is seen to fail, so its own message is all there is") + "\n" + o.Inspect(),
		Remedy:  "act on the operator's message, with its log beside it; the upgrade goes on by itself once the operator is healthy",
		Logs:    diagnose.LogsOf(o.OwnPods()...),
	}}
	// A passing blip does not explain a long wait.
	if s.Kind == operatorHeldUp {
		finding.Since = since
	}
	return diagnose.Found(finding)
}
