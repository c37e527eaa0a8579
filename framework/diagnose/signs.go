package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
)

// restarting explains a container, named "namespace/pod/container", that keeps exiting.
func (s scene) restarting(name string) Cause {
	var last timeline.Restart
	for _, r := range s.t.Restarts {
		if r.Pod.Namespace+"/"+r.Pod.Name+"/"+r.Container.Name == name && !r.Time.After(s.violation.To) && r.Container.LastTerminationState.Terminated != nil {
			last = r
		}
	}
	s.at = last.Time
	pod, exit := last.Pod, last.Container.LastTerminationState.Terminated
	logs := s.cli("-n %s logs %s -c %s --previous", pod.Namespace, pod.Name, last.Container.Name)
	how := fmt.Sprintf("code %d (%s)", exit.ExitCode, words.Excerpt(exit.Reason))
	cause := Cause{
		Code: ContainerRestarting, Confidence: Confirmed, Subject: podRef(pod), group: pod.Namespace + "/" + cmp.Or(timeline.WorkloadOf(pod), pod.Name),
		Summary: fmt.Sprintf("container %s of pod %s keeps exiting with %s", last.Container.Name, podRef(pod), how),
		Chain:   []Link{s.link(logs, "lastState.terminated", "It has had %s in all; the last exit, at %s, was with %s.", words.Count(last.Container.RestartCount, "restart"), words.Clock(last.Time), how)},
		Remedy:  logs + "   (shows why it exits)",
	}
	if said := s.lastWords(pod, last.Container.Name, exit.Message); said != "" {
		cause.Chain = append(cause.Chain, s.link(logs, said, "Its last message is: %s", said))
	} else {
		cause.Missing = "why it exits: " + logs
	}
	cause.witness(pod)
	return cause
}

// repeating explains an event, named "namespace/name", that keeps happening.
func (s scene) repeating(name string) Cause {
	namespace, name, _ := strings.Cut(name, "/")
	changes := s.t.Events.Series(namespace, name).Changes
	event := changes[len(changes)-1].Object
	about, reason := event.InvolvedObject, words.Excerpt(event.Reason)
	subject := Ref{about.Kind, about.Namespace, about.Name}
	return Cause{
		Code: EventRepeating, Confidence: Confirmed, Subject: subject, group: about.Namespace + " " + event.Reason,
		Summary: fmt.Sprintf("event %s keeps happening to %s %s", reason, about.Kind, subject),
		Chain:   []Link{s.link(s.cli("-n %s get events --field-selector %s", namespace, "reason="+event.Reason), "the event's count", "It says: %s", describeEvent(event))},
		Remedy:  steps("put right what its message names", "if it is harmless, add "+reason+" to allowedEvents in the config"),
	}
}

// firing explains an alert by its ID.
func (s scene) firing(id string) Cause {
	alert := s.upgrade.Alerts[slices.IndexFunc(s.upgrade.Alerts, func(a noise.Alert) bool { return a.ID() == id })]
	name := words.Excerpt(alert.Name)
	cause := Cause{
		Code: AlertFiring, Confidence: Confirmed, Subject: Ref{Kind: "Alert", Namespace: words.Excerpt(alert.Namespace), Name: name},
		Summary: fmt.Sprintf("alert %s fires", name), Missing: "why it fires; its rule's description and runbook say where to look",
		Chain: []Link{s.link(words.Command("promtool query instant PROMETHEUS %s", fmt.Sprintf("ALERTS{alertname=%q}", name)), "the series ALERTS",
			"It fired for %s from %s, with severity %s.", words.Duration(s.violation.Length()), words.Clock(s.violation.From), words.Excerpt(cmp.Or(alert.Severity, "none")))},
		Remedy: steps("follow the alert's runbook", words.Command("if it is expected on this cluster, pass --allow-alert %s", name)),
	}
	if alert.Older {
		cause.since = alert.Spans[0].From.Add(-time.Second)
	}
	// An alert about an operator or a node also has the labels of the pod that exports its metric.
	switch {
	case s.t.Operators.Series("", alert.Object).At(s.at) != nil:
		cause.Affected = []Ref{operatorRef(alert.Object)}
	case alert.Pod != "" && s.t.Pods.Series(alert.Namespace, alert.Pod).At(s.at) != nil:
		cause.Affected = []Ref{{"Pod", alert.Namespace, alert.Pod}}
	case s.t.Nodes.Series("", alert.Node).At(s.at) != nil:
		cause.Affected = []Ref{nodeRef(alert.Node)}
	}
	return cause
}
