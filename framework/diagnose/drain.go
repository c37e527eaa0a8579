package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

const mcoNamespace = "openshift-machine-config-operator"

// drain explains every pod that holds a node's drain up.
func (s scene) drain(node string) []Cause {
	if s.nodeStaysDown(node) {
		return []Cause{s.nodeDown(node)} // no kubelet, so no pod ever finishes terminating
	}
	since := s.t.Nodes.Series("", node).Since(s.at, drain.Draining)
	remaining := drain.Remaining(s.t, node, s.at)
	var causes []Cause
	explained := map[Ref]bool{}
	for _, pod := range remaining {
		own := s.blocker(pod, node)
		causes, explained[podRef(pod.Pod)] = append(causes, own...), len(own) > 0
	}
	if s.t.Snapshot() {
		for _, p := range s.pleas(node) {
			if !explained[p.pod] && (p.granted || !s.t.HasAllIn("PodDisruptionBudget", p.pod.Namespace) || !s.sawPodsOf(p.pod.Namespace)) {
				causes = append(causes, s.testified(p))
			}
		}
	}
	if len(causes) == 0 {
		causes = append(causes, s.drainBlocked(node, remaining))
	}
	for i := range causes {
		if causes[i].Code != DrainBlocked || causes[i].Subject.Kind == "Pod" {
			causes[i].Summary += ", which blocks the drain of " + node
			causes[i].Affected = union(causes[i].Affected, nodeRef(node))
		}
		causes[i].ask(mcoNamespace, s.drainers(node))
	}
	if since.IsZero() {
		return causes
	}
	statement := fmt.Sprintf("Node %s has been draining for %s.", node, s.age(since))
	if s.t.Snapshot() && since.Equal(s.at) {
		statement = fmt.Sprintf("Node %s is draining; the snapshot does not show since when.", node)
	}
	return under(causes, s.link(s.get(nodeRef(node)), "it is cordoned, and its drain has not ended", "%s", statement))
}

func (s scene) blocker(pod drain.Pod, node string) []Cause {
	if pod.DeletionTimestamp != nil {
		return s.stuckTerminating(pod.Pod)
	}
	// Admission comes before any PDB, so an error in the log outranks one.
	refusal := s.drainerLine(node, func(line string) bool {
		return strings.Contains(line, "error when evicting") && strings.Contains(line, `"`+pod.Name+`"`) && !strings.Contains(line, "global timeout")
	})
	if cause, ok := s.webhookFailing(refusal); ok {
		return []Cause{cause}
	}
	if match := deniedByWebhook.FindStringSubmatch(refusal); match != nil {
		return []Cause{s.evictionDenied(pod.Pod, s.webhookNamed(match[1]), refusal)}
	}
	if causes := s.held(pod); len(causes) > 0 {
		return causes
	}
	if hooks := s.evictionWebhooks(pod.Pod); len(hooks) == 1 && refusal == "" && s.t.HasAllIn("PodDisruptionBudget", pod.Namespace) {
		return []Cause{s.evictionDenied(pod.Pod, hooks[0], "")}
	}
	return nil
}

// drainerLine is the last matching line of whoever drains a node.
func (s scene) drainerLine(node string, matches func(line string) bool) string {
	if s.t.Command != nil {
		for _, line := range slices.Backward(strings.Split(s.t.Command.Tail, "\n")) {
			if matches(line) {
				return words.Excerpt(line)
			}
		}
	}
	return s.logLine(s.drainers(node), "", matches)
}

// drainers are the pods whose logs name what a drain waits for: the controller's from 4.11, the daemon's before.
func (s scene) drainers(node string) []*corev1.Pod {
	return slices.DeleteFunc(s.podsNamed(mcoNamespace, "machine-config-"), func(pod *corev1.Pod) bool {
		return !strings.HasPrefix(pod.Name, "machine-config-controller-") && (!strings.HasPrefix(pod.Name, "machine-config-daemon-") || pod.Spec.NodeName != node)
	})
}

func (s scene) drainLog() string {
	if s.t.Plain() && s.t.Command != nil {
		return "grep evict upgrade-command.log"
	}
	if s.t.Plain() {
		return "the output of whoever runs kubectl drain"
	}
	return s.cli("-n %s logs deployment/machine-config-controller -c machine-config-controller", mcoNamespace)
}

func (s scene) drainBlocked(node string, remaining []drain.Pod) Cause {
	cause := Cause{
		Code: DrainBlocked, Confidence: Unsure, Subject: nodeRef(node), group: "drain",
		Summary: "the drain of " + node + " is held up by something that is not in the evidence",
		Missing: cmp.Or(s.uncollected("Pod", "PodDisruptionBudget"), "the error that the evictions get: "+s.drainLog()),
		Remedy:  s.drainLog() + "   (its lines \"error when evicting\" name the pod and the reason)",
	}
	if object := s.t.Nodes.Series("", node).At(s.at); object != nil {
		if pool := drain.PoolOf(s.t, object, s.at); pool != nil {
			cause.Subject, cause.Affected, cause.group = poolRef(pool.Name), []Ref{nodeRef(node)}, ""
			draining := slices.DeleteFunc(drain.Members(s.t, pool.Name, s.at), func(n *corev1.Node) bool { return !drain.Draining(n) })
			if len(draining) > 1 {
				cause.Chain = []Link{s.link(s.cli("get nodes"), "the nodes' annotations", "In all, %d nodes of the pool are draining, and %d are marked Degraded.", len(draining), pool.Status.DegradedMachineCount)}
			}
		}
	}
	var pods []string
	for _, pod := range remaining {
		pods = append(pods, podRef(pod.Pod).String())
	}
	if len(pods) > 0 {
		cause.Chain = append(cause.Chain, s.link(s.cli("get pods -A --field-selector %s", "spec.nodeName="+node), "spec.nodeName",
			"It still has %s, held by no PDB, finalizer or webhook that is known.", words.List(pods)))
	}
	var budgets []string
	for _, budget := range drain.Unseen(s.t, s.at) {
		budgets = append(budgets, budgetRef(budget).String())
	}
	if len(budgets) > 0 {
		cause.Chain = append(cause.Chain, s.link(s.cli("get pdb -A"), "disruptionsAllowed 0", "These PDBs allow no eviction, but where their pods run was not collected: %s.", words.List(budgets)))
	}
	return cause
}

func (s scene) stuckTerminating(pod *corev1.Pod) []Cause {
	since := s.t.Pods.Series(pod.Namespace, pod.Name).Since(s.at, func(p *corev1.Pod) bool { return p.UID == pod.UID && p.DeletionTimestamp != nil })
	if !s.lasting(since) {
		return nil
	}
	cause := Cause{Code: PodStuckTerminating, Confidence: Confirmed, Subject: podRef(pod), group: pod.Namespace + "/" + cmp.Or(timeline.WorkloadOf(pod), pod.Name), since: since}
	force := s.cli("-n %s delete pod %s --grace-period=0 --force", pod.Namespace, pod.Name) + "   (risk: its process may still run, and lose or corrupt data)"
	var why string
	switch grace := time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second; {
	case grace > s.at.Sub(since):
		why = "its grace period of " + words.Duration(grace)
		cause.Remedy = steps("wait for the grace period to end, and have the application exit sooner on SIGTERM", force)
	case len(pod.Finalizers) > 0:
		why, cause.urgency = "finalizer "+words.List(pod.Finalizers), afterPatience
		cause.Remedy = steps("get the controller that owns the finalizer running, so that it cleans up and removes it",
			s.cli("-n %s patch pod %s --type=merge -p %s", pod.Namespace, pod.Name, `{"metadata":{"finalizers":null}}`)+"   (risk: the clean-up that the finalizer guards never happens)")
	default:
		why, cause.Confidence = "a kubelet that has not stopped it", Likely
		cause.Missing = "why: " + s.cli("adm node-logs %s -u kubelet", pod.Spec.NodeName)
		cause.Remedy = steps("look in the kubelet's log for a volume that will not unmount or a process that will not die", force)
	}
	cause.Summary = fmt.Sprintf("pod %s is kept from terminating by %s", podRef(pod), why)
	cause.Chain = []Link{s.link(s.get(podRef(pod)), "metadata.deletionTimestamp is set", "Pod %s was evicted %s ago, and is still there, kept by %s.", podRef(pod), s.age(since), why)}
	return []Cause{cause}
}

var deniedByWebhook = regexp.MustCompile(`admission webhook \\*"([\w.-]+)\\*" denied the request`)

func (s scene) evictionDenied(pod *corev1.Pod, hook webhook, logged string) Cause {
	cause := Cause{
		Code: EvictionDenied, Confidence: Confirmed, Subject: hook.owner, Affected: []Ref{podRef(pod)}, urgency: afterPatience,
		Summary: fmt.Sprintf("admission webhook %s denies the eviction of pod %s", hook.name, podRef(pod)),
		Chain:   []Link{s.link(s.showWebhook(hook), "its rules cover pods/eviction", "Webhook %s of %s %s decides on the eviction of pod %s.", hook.name, hook.owner.Kind, hook.owner, podRef(pod))},
		Remedy: steps("check the operator behind the webhook: such a webhook usually moves the pod itself, and denies evictions until it has",
			s.cli("-n %s delete pod %s", pod.Namespace, pod.Name)+"   (risk: goes around the webhook, and whatever it protects)"),
	}
	if logged == "" {
		cause.Confidence, cause.Missing = Likely, "the webhook's answer: "+s.drainLog()
		cause.Chain[0].Statement += " No PDB holds that pod, yet it has not been evicted."
	} else {
		cause.Chain = append(cause.Chain, s.link(s.drainLog(), logged, "The drain's log has its answer: %s", logged))
	}
	return cause
}

// withUpcoming adds, to the causes of a blocked drain, what is sure to block
// the nodes that have yet to be drained, so that nobody finds them one by one.
func (s scene) withUpcoming(causes []Cause) []Cause {
	poolOf := drain.PoolFinder(s.t, s.at)
	for _, node := range timeline.At(s.at, s.t.Nodes.In("")) {
		pool := poolOf(node)
		if !s.violation.Open || pool == nil || pool.Spec.Paused || drain.Updating(node) || drain.Annotation(node, "currentConfig") == pool.Spec.Configuration.Name {
			continue
		}
		for _, cause := range s.holds(node.Name) {
			if cause.Code == BudgetImpossible || cause.Code == BudgetOverlap {
				cause.upcoming = true
				causes = append(causes, cause)
			}
		}
	}
	return causes
}
