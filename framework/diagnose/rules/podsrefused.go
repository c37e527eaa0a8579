package rules

import (
	"fmt"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// podsAreRefused is the one place that asks why a workload's pods are not created, whoever waits for them.
var podsAreRefused = Rule{Explains: Kinds{podsNotCreated}, Gives: []Code{codeOperandFailing, codeOperatorPodFailing}, Look: findRefusedPods}

func findRefusedPods(v View, s Symptom) []Finding {
	workload := s.Subject
	series := v.Workloads.Series(workload.Namespace, workload.WorkloadKey())
	since := series.Since(v.Now, func(w *timeline.Workload) bool { return !w.RolledOut() })
	refusal := creationError(v, workload, series.At(v.Now), timeline.Earliest(since, v.Now))
	if refusal == "" {
		return nil
	}
	cause := &Cause{
		Code: codeOperandFailing, Confidence: diagnose.Confirmed, Subject: workload, Since: since, Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("the pods of %s %s cannot be created", workload.Kind, workload),
		Remedy:  "remove what refuses them (a quota, an admission policy, a security constraint); creation is retried by itself",
	}
	if o := facts.OperatorOf(v, workload); o != nil {
		cause.Owner = o.Ref
		if o.RunsIn(workload.Namespace, workload.WorkloadKey()) {
			cause.Code = codeOperatorPodFailing
		}
	}
	return diagnose.Found(Finding{
		Links: []Link{v.Link(v.CLI.Get(workload), refusal, "%s %s cannot create its pods: %s", workload.Kind, workload, refusal)},
		Next:  []Symptom{writeRefused.Of(workload).With(refusal).During(timeline.Span{From: since, To: v.Now, Open: true})},
		Cause: cause,
	})
}

// creationError is in a Deployment's status. For the other workloads only an event has it.
func creationError(v View, subject ref.Object, workload *timeline.Workload, since time.Time) string {
	if workload != nil && workload.CreateFailure != "" {
		return words.Excerpt(workload.CreateFailure)
	}
	event := facts.Warning(v, subject, since, "FailedCreate")
	hasAllPods := workload != nil && workload.Total >= workload.Wanted
	if event == nil || hasAllPods {
		return ""
	}
	return facts.DescribeEvent(event)
}
