package rules

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codePodUnschedulable = Code{
	Name: "PodUnschedulable", Family: diagnose.DrainFamily, Depth: diagnose.Explains,
	Meaning: "a pod fits no node, now or after its drain",
}

var podUnschedulable = Rule{Explains: Kinds{podUnready}, Gives: []Code{codePodUnschedulable}, Look: findUnschedulablePod}

func findUnschedulablePod(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	verdict, unschedulable := facts.SchedulerVerdict(pod)
	if !unschedulable {
		return nil
	}
	since := facts.UnreadySince(v, pod)
	return diagnose.Because(&Cause{
		Code: codePodUnschedulable, Confidence: diagnose.Confirmed, Subject: s.Subject, Since: since, Urgency: diagnose.AfterPatience,
		Owner: facts.WorkloadOf(pod), Group: facts.WorkloadGroup(pod),
		Summary: fmt.Sprintf("pod %s fits no node", s.Subject),
		Chain: []Link{v.Link(v.CLI.DescribePod(s.Subject), "PodScheduled=False",
			"Pod %s has been unschedulable for %s: %s", s.Subject, v.Age(since), words.Excerpt(verdict))},
		Remedy: advice.Lines(
			advice.Do("give it a node: add one, free resources, or restore the label or volume that the scheduler's message names"),
			advice.Try("relax its node selector or affinity", "risk: this rolls the workload, and it may then run where it should not"),
		),
	})
}
