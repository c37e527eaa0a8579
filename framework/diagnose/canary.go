package diagnose

import (
	"fmt"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/canaries"
)

func (s scene) canary(kind string) Ref {
	return Ref{kind, s.upgrade.Canaries.Made.Namespace, recording.CanaryName}
}

// canaryDip says what became of the last ready pod.
func (s scene) canaryDip() Cause {
	ref, span := s.canary("Deployment"), s.violation.Span
	s.at = span.From
	cause := Cause{
		Code: CanaryDisrupted, Confidence: Likely, Subject: ref, Summary: "the canary Deployment lost its last ready pod, so a user's application would have been down",
		Chain:  []Link{s.link(s.cli("-n %s get events", ref.Namespace), "its pods' Ready conditions", "It had no ready pod for %s from %s.", words.Duration(span.Length()), words.Clock(span.From))},
		Remedy: "have every drain go through the eviction API, and wait for it, before a node goes down",
	}
	for _, series := range s.t.Pods.In(ref.Namespace) {
		before, after := series.At(span.From.Add(-time.Nanosecond)), series.At(span.From)
		if before == nil || !canaries.Serving(before) {
			continue
		}
		node, fate := before.Spec.NodeName, "became unready"
		if after == nil || after.DeletionTimestamp != nil {
			fate, cause.Missing = "was deleted, which the eviction API would have refused", "who deleted it: the API server's audit log"
		} else if object := s.t.Nodes.Series("", node).At(span.From); object != nil && timeline.NodeUnready(object) {
			fate, cause.Confidence = "went down with its node, which had not been drained of it", Confirmed
		}
		cause.Affected = append(cause.Affected, nodeRef(node))
		cause.Chain = append(cause.Chain, s.link(s.get(nodeRef(node)), "the pod's last change", "Its last ready pod, %s on %s, %s.", before.Name, node, fate))
	}
	return cause
}

// canaryHarmed explains a violation whose name is a kind and then what was found.
func (s scene) canaryHarmed(name string) (causes []Cause) {
	kind, harm, _ := strings.Cut(name, " ")
	ref := s.canary(kind)
	cause := Cause{
		Code: CanaryDisrupted, Confidence: Confirmed, Subject: ref, Summary: fmt.Sprintf("the canary %s %s", kind, harm),
		Chain:   []Link{s.link(`grep '"type":"CANARIES"' recording.jsonl`, "the looks before and after", "%s %s %s.", kind, ref, harm)},
		Missing: "who did so: the API server's audit log", Remedy: "find what writes to other people's objects (an operator, a policy engine, a restore), since it may do the same to your users'",
	}
	// The canaries are removed after the last look.
	s.at = timeline.Earliest(s.at, s.t.Canaries[len(s.t.Canaries)-1].Time)
	for _, pod := range timeline.At(s.at, s.t.Pods.In(ref.Namespace)) {
		if !strings.Contains(harm, "not ready") || timeline.WorkloadOf(pod) != kind+"/"+ref.Name || timeline.PodReady(pod) {
			continue
		}
		if deeper, ok := s.beneath(pod); ok {
			causes = append(causes, under([]Cause{deeper}, cause.Chain[0])...)
		}
		trouble := s.trouble(pod)
		cause.Chain = append(cause.Chain[:1], s.link(trouble.command, trouble.text, "Pod %s on %s is unready: %s.", pod.Name, pod.Spec.NodeName, trouble.text))
		cause.Missing, cause.Remedy = "", "try a pod of your own on that node, since it may no longer be able to run any"
	}
	if len(causes) == 0 {
		return []Cause{cause}
	}
	return causes
}
