package messages

import (
	"cmp"
	"maps"
	"regexp"
	"strings"
)

// kubectl, the machine-config controller and its daemon all drain with one library, and so log the same errors.

// EvictionRefused says whether a line has the answer that a pod's eviction got. That an attempt timed out is no answer.
func EvictionRefused(line, pod string) bool {
	return strings.Contains(line, "error when evicting") && strings.Contains(line, `"`+pod+`"`) && !timedOut(line)
}

func timedOut(line string) bool { return strings.Contains(line, "global timeout") }

// DrainComplains says whether a line is an error about the step that a pod is at: its termination if it was evicted, or else its eviction.
func DrainComplains(line, pod string, evicted bool) bool {
	complaint := "error when evicting"
	if evicted {
		complaint = "error when waiting"
	}
	return strings.Contains(line, complaint) && Mentions(line, pod)
}

// SeveralBudgets says whether an eviction was refused because more than one PDB selects the pod.
func SeveralBudgets(line string) bool {
	return strings.Contains(line, "more than one PodDisruptionBudget")
}

// BudgetRefuses says whether an eviction was refused by a PDB. An impossible one and an unready peer give the same error.
func BudgetRefuses(line string) bool { return strings.Contains(line, "disruption budget") }

// DrainFailed says whether a node, or its pool, gives its drain as why it is Degraded.
func DrainFailed(reason string) bool { return strings.Contains(reason, "failed to drain") }

// DrainFailedFiveTimes is the wording of old releases, which gave up after minutes and not after an hour.
func DrainFailedFiveTimes(reason string) bool {
	return strings.Contains(reason, "failed to drain node (5 tries)")
}

var undrainedNode = regexp.MustCompile(`Node ([\w.-]+) is reporting: \\*"failed to drain`)

// UndrainedNodes lists the nodes that a pool says have failed to drain.
func UndrainedNodes(message string) []string { return eachFirstGroup(undrainedNode, message) }

// DrainError is what a drain's log last said of one pod.
type DrainError struct {
	// Namespace is empty before 4.7.
	Namespace, Pod string
	// Node is empty unless a line that sums an attempt up has named the pod.
	Node string
	// Evicted is set when the eviction was granted, and the pod does not go away.
	Evicted bool
	Line    string
}

// PendingEvictions replays a drain's log, and returns the pods that it still waits for at the end, by name.
func PendingEvictions(log string) map[string]DrainError {
	l := drainLog{pending: map[string]DrainError{}, nodeOf: map[string]string{}}
	for line := range strings.Lines(log) {
		l.parseLine(line)
	}
	return l.pending
}

var (
	// A line may be quoted in another.
	drainError = regexp.MustCompile(`error when (evicting|waiting for) pods?[/ ]\\*"([\w.-]+)\\*"(?: (?:-n|in namespace) \\*"([\w-]+)\\*")?`)
	evictedPod = regexp.MustCompile(`Evicted pod [\w-]+/([\w.-]+)`)
	attemptEnd = regexp.MustCompile(`\bnode ([\w.-]+): (?:Drain failed|operation successful)`)
)

type drainLog struct {
	pending map[string]DrainError // by pod name
	nodeOf  map[string]string
}

func (l drainLog) parseLine(line string) {
	delete(l.pending, firstGroup(evictedPod, line))
	if strings.Contains(line, "drain complete") {
		clear(l.pending)
	}
	node := firstGroup(attemptEnd, line)
	if node != "" {
		l.endAttempt(node, line)
	}
	for _, match := range drainError.FindAllStringSubmatch(line, -1) {
		pod := match[2]
		l.nodeOf[pod] = cmp.Or(node, l.nodeOf[pod])
		latest := DrainError{Namespace: match[3], Pod: pod, Node: l.nodeOf[pod], Evicted: match[1] == "waiting for", Line: line}
		// That an attempt timed out says less than why each eviction in it was refused.
		earlier, known := l.pending[pod]
		stillRefused := known && !earlier.Evicted && !latest.Evicted
		if stillRefused && timedOut(line) {
			latest.Line = earlier.Line
		}
		l.pending[pod] = latest
	}
}

// endAttempt forgets the node's pods that the summary of its drain no longer names.
func (l drainLog) endAttempt(node, line string) {
	succeeded := strings.Contains(line, "operation successful")
	maps.DeleteFunc(l.pending, func(pod string, e DrainError) bool {
		onNode := e.Node == node || (e.Node == "" && succeeded)
		return onNode && !strings.Contains(line, pod)
	})
}
