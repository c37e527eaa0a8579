package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// A dump often lacks the objects that a cause needs, and logs are then the only witnesses.

// Asks says whether a log could take the diagnosis further.
func (c Cause) Asks(t *timeline.Timeline, log recording.Log) bool {
	return slices.Contains(c.witnesses, types.NamespacedName{Namespace: log.Namespace, Name: log.Pod}) ||
		slices.ContainsFunc(c.asksIn, func(namespace string) bool { return stray(t, log, namespace) })
}

// stray logs may be those of a namespace's pods, which were not collected. A loose file may be anyone's.
func stray(t *timeline.Timeline, log recording.Log, namespace string) bool {
	return log.Namespace == "" || (log.Namespace == namespace && len(t.Pods.Series(namespace, log.Pod).Changes) == 0)
}

func (c *Cause) ask(namespace string, pods []*corev1.Pod) {
	c.witness(pods...)
	c.asksIn = union(c.asksIn, namespace)
}

func (s scene) logsOf(namespace string, pods []*corev1.Pod) []recording.Log {
	return slices.DeleteFunc(slices.Clone(s.t.Logs), func(log recording.Log) bool {
		return !stray(s.t, log, namespace) && !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.Namespace == log.Namespace && pod.Name == log.Pod })
	})
}

var (
	// Releases before 4.7 leave the namespace out. A line may be quoted in another.
	evictionError = regexp.MustCompile(`error when (evicting|waiting for) pods?[/ ]\\*"([\w.-]+)\\*"(?: (?:-n|in namespace) \\*"([\w-]+)\\*")?`)
	evictedPod    = regexp.MustCompile(`Evicted pod [\w-]+/([\w.-]+)`)
	aboutNode     = regexp.MustCompile(`\bnode ([\w.-]+): (?:Drain failed|operation successful)`)
)

// plea is what a drain's log last said of one pod.
type plea struct {
	pod Ref
	// granted is set when the pod was evicted but does not go away.
	granted bool
	line    string
}

// pleas replays the logs, and returns the pods that a node's drain was still waiting for at their end.
func (s scene) pleas(node string) []plea {
	open := map[string]plea{}
	draining := slices.DeleteFunc(timeline.At(s.at, s.t.Nodes.In("")), func(n *corev1.Node) bool { return !drain.Draining(n) })
	// Old releases put the drain's last error on the node itself.
	if object := s.t.Nodes.Series("", node).At(s.at); object != nil {
		hear(drain.Annotation(object, "reason"), open, map[string]string{})
	}
	for _, log := range s.logsOf(mcoNamespace, s.drainers(node)) {
		said, placed := map[string]plea{}, map[string]string{}
		for line := range strings.Lines(log.Text) {
			hear(line, said, placed)
		}
		// Only the lines that sum an attempt up name the node.
		own := strings.HasPrefix(log.Pod, "machine-config-daemon-") && !stray(s.t, log, mcoNamespace)
		for name, p := range said {
			if placed[name] == node || (placed[name] == "" && (own || len(draining) <= 1)) {
				open[name] = p
			}
		}
	}
	var pleas []plea
	for _, name := range slices.Sorted(maps.Keys(open)) {
		p := open[name]
		pod := s.t.Pods.Series(p.pod.Namespace, name).At(s.at)
		if (pod != nil && pod.Spec.NodeName == node) || (pod == nil && !s.sawPodsOf(p.pod.Namespace)) {
			pleas = append(pleas, p)
		}
	}
	return pleas
}

// sawPodsOf does not take a list of all pods at its word for a namespace that is not in it: it may have been filtered.
func (s scene) sawPodsOf(namespace string) bool {
	return s.t.HasAllIn("Pod", namespace) && len(s.t.Pods.In(namespace)) > 0
}

func hear(line string, said map[string]plea, placed map[string]string) {
	if m := evictedPod.FindStringSubmatch(line); m != nil {
		delete(said, m[1])
	}
	if strings.Contains(line, "drain complete") {
		clear(said)
	}
	node := ""
	if m := aboutNode.FindStringSubmatch(line); m != nil {
		node = m[1]
		maps.DeleteFunc(said, func(name string, _ plea) bool {
			return !strings.Contains(line, name) && (placed[name] == node || (placed[name] == "" && strings.Contains(line, "operation successful")))
		})
	}
	for _, m := range evictionError.FindAllStringSubmatch(line, -1) {
		p := plea{pod: Ref{"Pod", m[3], m[2]}, granted: m[1] == "waiting for", line: words.Excerpt(line)}
		// That an attempt timed out says less than why each eviction in it was refused.
		if earlier, known := said[m[2]]; known && !p.granted && !earlier.granted && strings.Contains(line, "global timeout") {
			p.line = earlier.line
		}
		said[m[2]], placed[m[2]] = p, cmp.Or(node, placed[m[2]])
	}
}

// testified explains a pod from the drain's log alone.
func (s scene) testified(p plea) Cause {
	if cause, ok := s.webhookFailing(p.line); ok {
		return cause
	}
	if match := deniedByWebhook.FindStringSubmatch(p.line); match != nil {
		return s.evictionDenied(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: p.pod.Namespace, Name: p.pod.Name}}, s.webhookNamed(match[1]), p.line)
	}
	look := s.cli("get pods,pdb -A -o yaml")
	if p.pod.Namespace != "" {
		look = s.cli("-n %s get pods,pdb -o yaml", p.pod.Namespace)
	}
	cause := Cause{
		Code: DrainBlocked, Confidence: Likely, Subject: p.pod, group: "log " + cmp.Or(p.pod.Namespace, p.pod.Name),
		Summary: fmt.Sprintf("pod %s is not evicted", p.pod),
		Chain:   []Link{s.link(s.drainLog(), p.line, "The drain's own error names pod %s: %s", p.pod, p.line)},
		Missing: "that pod and its PDBs are not in the dump; add the output of this to it: " + look,
		Remedy:  look + "   (shows what holds the pod; do not delete a PDB before you know what it protects)",
	}
	switch {
	case p.granted:
		cause.Code, cause.Summary = PodStuckTerminating, fmt.Sprintf("pod %s was evicted but does not go away", p.pod)
		cause.Remedy = look + "   (look for a finalizer, or a long grace period)"
	case strings.Contains(p.line, "more than one PodDisruptionBudget"):
		cause.Code, cause.Confidence, cause.Summary = BudgetOverlap, Confirmed, fmt.Sprintf("pod %s is selected by more than one PDB", p.pod)
		cause.Remedy = steps(look+"   (finds them)", "narrow the PDBs' selectors so that each pod has one   (no downtime)")
	case strings.Contains(p.line, "disruption budget"):
		// An impossible PDB and an unready peer give the same error.
		cause.Summary = fmt.Sprintf("a PDB that is not in the dump keeps pod %s from being evicted", p.pod)
	}
	return cause
}

var lockHeld = regexp.MustCompile(`(?i)lock is held by (\S+) and has not|failed to renew lease`)

// loggedAbsence finds a cluster-version operator whose log ends with the lease lost, or still another's.
func (s scene) loggedAbsence() (a absence, found bool) {
	for _, log := range s.logsOf(acknowledgement.Namespace, s.cvoPods()) {
		for line := range strings.Lines(log.Text) {
			m := lockHeld.FindStringSubmatch(line)
			switch {
			case strings.Contains(line, "cquired lease"):
				a, found = absence{}, false
			case m != nil && !found:
				a.Span, found = timeline.Span{From: s.loggedAt(line), To: s.t.End, Open: true}, true
				fallthrough
			case m != nil:
				a.logged = words.Excerpt(line)
			}
		}
	}
	return a, found
}

// loggedAt reads the time that a collector put before a line, or else klog's, which has no year.
func (s scene) loggedAt(line string) time.Time {
	first, _, _ := strings.Cut(line, " ")
	at, err := time.Parse(time.RFC3339Nano, first)
	if err != nil && len(line) > len("I0102 15:04:05") {
		if at, err = time.Parse("2006 0102 15:04:05", fmt.Sprintf("%d %s", s.t.End.Year(), line[1:14])); err == nil && at.Sub(s.t.End) > 24*time.Hour {
			at = at.AddDate(-1, 0, 0)
		}
	}
	return timeline.Earliest(at, s.t.End)
}
