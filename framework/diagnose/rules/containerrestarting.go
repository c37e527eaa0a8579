package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codeContainerRestarting = Code{
	Name: "ContainerRestarting", Family: diagnose.OtherFamily, Depth: diagnose.Explains, Provisional: true,
	Meaning: "a platform container keeps exiting, and no other cause covers its pod",
}

var containerRestarting = Rule{Explains: Kinds{symptom.ContainerRestarts}, Gives: []Code{codeContainerRestarting}, Look: describeRestarts}

func describeRestarts(v View, s Symptom) []Finding {
	restart := lastRestart(v, s)
	then := v.At(restart.Time)
	pod := restart.Pod()
	exit := restart.Exit
	showLog := v.CLI.PreviousLog(s.Subject, s.Detail)
	how := fmt.Sprintf("code %d (%s)", exit.ExitCode, words.Excerpt(exit.Reason))
	cause := &Cause{
		Code: codeContainerRestarting, Confidence: diagnose.Confirmed, Subject: s.Subject,
		Group:   pod.Namespace + "/" + cmp.Or(timeline.WorkloadOf(pod), pod.Name),
		Summary: fmt.Sprintf("container %s of pod %s keeps exiting with %s", s.Detail, s.Subject, how),
		Chain: []Link{then.Link(showLog, "lastState.terminated",
			"It has had %s in all; the last exit, at %s, was with %s.", words.Count(restart.Total, "restart"), words.Clock(restart.Time), how)},
		Remedy: advice.Lines(advice.Try(showLog, "shows why it exits")),
		Logs:   diagnose.LogsOf(pod),
	}
	if probe := facts.Warning(v, s.Subject, s.From, "Unhealthy"); probe != nil && messages.LivenessFailed(probe.Message) {
		failure := facts.DescribeEvent(probe)
		cause.Chain = append(cause.Chain, v.Link(v.CLI.DescribePod(s.Subject), failure, "The kubelet kills it: %s", failure))
	}
	if said := facts.LastMessage(then, pod, s.Detail, exit.Message); said != "" {
		cause.Chain = append(cause.Chain, then.Link(showLog, said, "Its last message is: %s", said))
	} else {
		cause.Missing = "why it exits: " + showLog
	}
	return diagnose.Because(cause)
}

func lastRestart(v View, s Symptom) timeline.Restart {
	for _, r := range slices.Backward(v.Restarts) {
		same := r.Subject == s.Subject && r.Container == s.Detail
		if same && !r.Time.After(v.Span.To) && r.Exit != nil {
			return r
		}
	}
	return timeline.Restart{}
}
