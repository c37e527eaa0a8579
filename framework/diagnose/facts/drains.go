package facts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// Drainers are the pods whose logs name what a node's drain waits for: the controller's from 4.11, the daemon's before.
func Drainers(v View, node string) []*corev1.Pod {
	pods := slices.Clone(diagnose.Cached(v, "machine-config controllers", func() []*corev1.Pod {
		return PodsNamed(v, advice.MachineConfigNamespace, "machine-config-controller-")
	}))
	for _, series := range v.EverOn(node) {
		if series.Namespace != advice.MachineConfigNamespace || !isDaemon(series.Name) {
			continue
		}
		if pod := series.At(v.Now); pod != nil && pod.Spec.NodeName == node {
			pods = append(pods, pod)
		}
	}
	return pods
}

func isDaemon(pod string) bool { return strings.HasPrefix(pod, "machine-config-daemon-") }

// DrainerLogs asks for their logs.
func DrainerLogs(v View, node string) diagnose.Logs {
	return diagnose.LogsIn(advice.MachineConfigNamespace, Drainers(v, node))
}

// DrainerLine is the last matching line of whoever drains a node.
func DrainerLine(v View, node string, matches func(line string) bool) string {
	if v.Command != nil {
		for _, line := range slices.Backward(strings.Split(v.Command.Tail, "\n")) {
			if matches(line) {
				return words.Excerpt(line)
			}
		}
	}
	if len(v.Logs) > 0 {
		if line := LogLine(v, Drainers(v, node), "", matches); line != "" {
			return line
		}
	}
	if attempt, failed := statedAttempt(v, node); failed && matches(attempt.Error) {
		return words.Excerpt(attempt.Error)
	}
	return ""
}

// DrainAttempt is one that has failed.
type DrainAttempt struct {
	Ended time.Time
	// Error is the controller's, and Command shows it.
	Error, Command string
}

// FailedDrainAttempt is the latest attempt at a drain that goes on, if that has failed. It comes from the node's MachineConfigNode, or else the log.
func FailedDrainAttempt(v View, node string) (DrainAttempt, bool) {
	if attempt, failed := statedAttempt(v, node); failed {
		return attempt, true
	}
	line := wholeLogLine(v, Drainers(v, node), "", func(line string) bool { return messages.AttemptEnded(line, node) })
	ended := messages.LoggedAt(line, v.End)
	pending := len(messages.PendingEvictions(line)) > 0
	return DrainAttempt{Ended: ended, Error: line, Command: v.CLI.DrainLog()}, pending && !ended.IsZero() && !ended.After(v.Now)
}

func statedAttempt(v View, node string) (DrainAttempt, bool) {
	status := timeline.Of[mcfgv1.MachineConfigNode](v.Timeline).Series("", node).At(v.Now)
	if status == nil {
		return DrainAttempt{}, false
	}
	drained := meta.FindStatusCondition(status.Status.Conditions, string(mcfgv1.MachineConfigNodeUpdateDrained))
	if drained == nil || drained.Status == metav1.ConditionTrue || len(messages.PendingEvictions(drained.Message)) == 0 {
		return DrainAttempt{}, false
	}
	command := v.CLI.Get(ref.Object{Kind: kinds.MachineConfigNode.Kind, Name: node})
	return DrainAttempt{Ended: drained.LastTransitionTime.UTC(), Error: drained.Message, Command: command}, true
}

// DrainingByPool counts the nodes that are draining. Those of no pool are under "".
func DrainingByPool(v View) map[string]int {
	return diagnose.Cached(v, "draining nodes", func() map[string]int {
		counts := map[string]int{}
		poolOf := drain.PoolFinder(v.Timeline, v.Now)
		for _, node := range timeline.At(v.Now, v.Nodes.In("")) {
			if !drain.Draining(node) {
				continue
			}
			name := ""
			if pool := poolOf(node); pool != nil {
				name = pool.Name
			}
			counts[name]++
		}
		return counts
	})
}

// PoolOf is nil for a node that has none, or is not in the evidence.
func PoolOf(v View, name string) *mcfgv1.MachineConfigPool {
	node := Node(v, name)
	if node == nil {
		return nil
	}
	return drain.PoolOf(v.Timeline, node, v.Now)
}

// PoolLink says how far a pool has come.
func PoolLink(v View, pool *mcfgv1.MachineConfigPool) diagnose.Link {
	status := pool.Status
	evidence := fmt.Sprintf("updatedMachineCount %d, unavailableMachineCount %d, degradedMachineCount %d",
		status.UpdatedMachineCount, status.UnavailableMachineCount, status.DegradedMachineCount)
	return v.Link(v.CLI.Get(ref.Pool(pool.Name)), evidence, "Pool %s has %d of %s updated.", pool.Name, status.UpdatedMachineCount, words.Count(status.MachineCount, "node"))
}

// Failure is what the machine-config operator has marked a node with.
type Failure struct {
	Reason string
	Since  time.Time
}

// FailureOf is false for a node that is not marked as Degraded or Unreconcilable.
func FailureOf(v View, node *corev1.Node) (Failure, bool) {
	state := drain.Annotation(node, "state")
	if state != "Degraded" && state != "Unreconcilable" {
		return Failure{}, false
	}
	since := v.Nodes.Series("", node.Name).Since(v.Now, func(n *corev1.Node) bool { return drain.Annotation(n, "state") == state })
	return Failure{Reason: drain.Annotation(node, "reason"), Since: since}, true
}

// LoggedErrors returns the pods that a node's drain was still waiting for at the end of a dump's logs, by name.
// A dump often lacks the objects that a cause needs, and its logs are then the only evidence.
func LoggedErrors(v View, node string) (errs []messages.DrainError) {
	pending := map[string]messages.DrainError{}
	// Old releases put the drain's last error on the node itself.
	if object := Node(v, node); object != nil {
		pending = messages.PendingEvictions(drain.Annotation(object, "reason"))
	}
	if attempt, failed := statedAttempt(v, node); failed {
		maps.Copy(pending, messages.PendingEvictions(attempt.Error))
	}
	draining := 0
	for _, count := range DrainingByPool(v) {
		draining += count
	}
	wanted := DrainerLogs(v, node)
	for i, log := range v.Logs {
		if !wanted.Include(v.Timeline, log) {
			continue
		}
		ownLog := isDaemon(log.Pod) && !diagnose.MayBeFrom(v.Timeline, log, advice.MachineConfigNamespace)
		byNode := errorsByNode(v, i)
		maps.Copy(pending, byNode[node])
		// Only the lines that sum an attempt up name the node.
		if ownLog || draining <= 1 {
			maps.Copy(pending, byNode[""])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pending)) {
		e := pending[name]
		pod := Pod(v, ref.PodNamed(e.Namespace, name))
		stillThere := pod != nil && pod.Spec.NodeName == node
		mayBeThere := pod == nil && !SawPodsOf(v, e.Namespace)
		if stillThere || mayBeThere {
			errs = append(errs, e)
		}
	}
	return errs
}

func errorsByNode(v View, log int) map[string]map[string]messages.DrainError {
	return diagnose.Cached(v, fmt.Sprint("drain errors of log ", log), func() map[string]map[string]messages.DrainError {
		byNode := map[string]map[string]messages.DrainError{}
		for pod, e := range messages.PendingEvictions(v.Logs[log].Text) {
			if byNode[e.Node] == nil {
				byNode[e.Node] = map[string]messages.DrainError{}
			}
			byNode[e.Node][pod] = e
		}
		return byNode
	})
}

// SawPodsOf does not take a list of all pods at its word for a namespace that is not in it: it may have been filtered.
func SawPodsOf(v View, namespace string) bool {
	return v.HasAllIn(kinds.Pod, namespace) && len(v.Pods.In(namespace)) > 0
}

// HowToSeePod is the command that shows a pod and its PDBs, where the namespace may not be known.
func HowToSeePod(v View, pod ref.Object) string {
	if pod.Namespace == "" {
		return v.CLI.Run("get pods,pdb -A -o yaml")
	}
	return v.CLI.Run("-n %s get pods,pdb -o yaml", pod.Namespace)
}

// FromDrainLog starts a cause that rests on one line of a drain's log alone. The rule adds the code, the summary and the remedy.
func FromDrainLog(v View, pod ref.Object, line string) *diagnose.Cause {
	return &diagnose.Cause{
		Confidence: diagnose.Likely, Subject: pod, Group: "log " + cmp.Or(pod.Namespace, pod.Name),
		Chain:   []diagnose.Link{v.Link(v.CLI.DrainLog(), line, "The drain's own error names pod %s: %s", pod, line)},
		Missing: "that pod and its PDBs are not in the dump; add the output of this to it: " + HowToSeePod(v, pod),
	}
}
