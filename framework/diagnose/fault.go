package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

// faultLink says how much of the violation was our own doing.
func (s scene) faultLink() []Link {
	excuse := s.upgrade.Delay(s.violation.Topic, s.violation.Name, s.violation.Span)
	if len(excuse.Faults) == 0 {
		return nil
	}
	return []Link{s.link(`grep '"type":"FAULT"' recording.jsonl`, "the fault's entries in the recording",
		"Injected fault %s accounts for only %s of this.", words.List(excuse.Faults), words.Duration(excuse.Length()))}
}

// holdsOnPurpose says whether a pod is that of a block-drain fault which is still meant to be in force.
func (s scene) holdsOnPurpose(pod *corev1.Pod) bool {
	return slices.ContainsFunc(s.t.Faults, func(f recording.Fault) bool {
		return f.Kind == config.BlockDrain && f.Run == pod.Labels[recording.RunLabel] && slices.Contains(f.Nodes, pod.Spec.NodeName) &&
			(f.To.IsZero() || s.at.Before(f.To.Add(s.config.Budgets.Allowances.Reconnect.Duration)))
	})
}

// leader explains a cluster-version operator that has not recovered from a fault.
func (s scene) leader() []Cause {
	for _, a := range slices.Backward(s.absences()) {
		if _, during := a.Clip(s.violation.Span); during {
			return []Cause{s.leaderAbsent(a, true)}
		}
	}
	return []Cause{s.unknown(versionRef(), "the cluster-version operator did not recover from a fault, and nothing shows why",
		"its log: "+s.cli("-n %s logs deployment/cluster-version-operator", acknowledgement.Namespace),
		s.link(s.get(s.cvoLock()), "renewTime and holderIdentity", "It was not seen to lead for %s.", s.age(s.violation.From)))}
}

// replacement explains a workload, named "namespace/Kind/name", that does not replace a deleted pod.
func (s scene) replacement(name string) (causes []Cause) {
	namespace, key, _ := strings.Cut(name, "/")
	kind, workload, _ := strings.Cut(key, "/")
	ref := Ref{kind, namespace, workload}
	top := s.link(s.get(ref), "no new pod of it is Ready", "%s %s has had no replacement for a deleted pod for %s.", kind, ref, s.age(s.violation.From))
	owner := suspect{scene: s}
	for _, pod := range timeline.At(s.at, s.t.Pods.In(namespace)) {
		if timeline.WorkloadOf(pod) != key || s.unreadySince(pod).Before(s.violation.From) {
			continue
		}
		if cause, ok := owner.failingPod(pod, OperandFailing, "the replacement of a deleted pod"); ok {
			causes = append(causes, cause)
		}
	}
	if len(causes) > 0 {
		return under(causes, top)
	}
	cause, ok := s.controllerManager()
	if w := s.t.Workloads.Series(namespace, key).At(s.at); !ok && w != nil {
		cause, ok = s.webhookFailing(w.CreateFailure)
	}
	if !ok {
		cause = s.unknown(ref, fmt.Sprintf("%s %s does not replace a deleted pod, and nothing shows why", kind, ref), "its events: "+s.cli("-n %s get events", namespace))
	}
	return under([]Cause{cause}, top)
}
