package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

func budgetRef(budget *policyv1.PodDisruptionBudget) Ref {
	return Ref{Kind: "PodDisruptionBudget", Namespace: budget.Namespace, Name: budget.Name}
}

// holds explains the PDBs that would stop a drain of a node that is not draining yet.
func (s scene) holds(node string) (causes []Cause) {
	for _, pod := range drain.MaybeHeld(s.t, node, s.at) {
		for _, cause := range s.held(pod) {
			cause.Summary += ", which would block the drain of " + node
			cause.Affected = union(cause.Affected, nodeRef(node))
			causes = append(causes, cause)
		}
	}
	return causes
}

// held explains a pod that PDBs keep from being evicted. All three kinds of
// hold give a drain much the same error, and need different remedies.
func (s scene) held(pod drain.Pod) []Cause {
	hold := pod.Hold(s.t, s.at)
	if hold == drain.NotHeld || s.holdsOnPurpose(pod.Pod) {
		return nil
	}
	if hold == drain.Overlapping {
		return []Cause{s.overlap(pod)}
	}
	budget := pod.Budgets[0]
	status := budget.Status
	link := s.link(s.get(budgetRef(budget)),
		fmt.Sprintf("disruptionsAllowed %d, currentHealthy %d, desiredHealthy %d, expectedPods %d", status.DisruptionsAllowed, status.CurrentHealthy, status.DesiredHealthy, status.ExpectedPods),
		"Pod %s on %s cannot be evicted: PDB %s needs %s and has %d.", podRef(pod.Pod), pod.Spec.NodeName, budget.Name, words.Count(status.DesiredHealthy, "healthy pod"), status.CurrentHealthy)
	if hold == drain.Impossible {
		return under([]Cause{s.impossible(budget, podRef(pod.Pod))}, link)
	}
	return under(s.exhausted(pod.Pod, budget), link)
}

func (s scene) impossible(budget *policyv1.PodDisruptionBudget, pods ...Ref) Cause {
	ref, held := budgetRef(budget), "an eviction"
	if len(pods) > 0 {
		held = "the eviction of pod " + pods[0].Name
	}
	rule, more := "minAvailable: "+budget.Spec.MinAvailable.String(), "run one more replica than the PDB needs   (no downtime)"
	if budget.Spec.MinAvailable == nil {
		rule = "maxUnavailable: " + budget.Spec.MaxUnavailable.String()
	}
	relax := s.cli("-n %s patch pdb %s --type=merge -p %s", ref.Namespace, ref.Name, `{"spec":{"minAvailable":null,"maxUnavailable":1}}`) + "   (risk: one replica is down while it moves)"
	remedy := steps(more, relax)
	if budget.Spec.MinAvailable == nil || rule == "minAvailable: 100%" {
		remedy = relax // no number of replicas satisfies it
	}
	if budget.Labels[recording.RunLabel] != "" {
		remedy = "upgradecheck cleanup   (the PDB is that of a block-drain fault)"
	}
	return Cause{
		Code: BudgetImpossible, Confidence: Confirmed, Subject: ref, Affected: pods, urgency: atOnce, Remedy: remedy,
		since:   s.t.Budgets.Series(ref.Namespace, ref.Name).Since(s.at, func(b *policyv1.PodDisruptionBudget) bool { return b.Generation == budget.Generation }),
		Summary: fmt.Sprintf("PDB %s can never allow %s", ref, held),
		Chain: []Link{s.link(s.get(ref), rule, "With %s and %s, it allows no eviction even when all are healthy.",
			rule, words.Count(max(drain.Replicas(s.t, budget, s.at), budget.Status.ExpectedPods), "replica"))},
	}
}

// unseenBudget explains a PDB, named "namespace/name", from its status alone.
func (s scene) unseenBudget(name string) Cause {
	namespace, name, _ := strings.Cut(name, "/")
	budget := s.t.Budgets.Series(namespace, name).At(s.at)
	status, look := budget.Status, s.cli("-n %s get pods -o yaml", namespace)
	cause := s.impossible(budget)
	if status.CurrentHealthy < status.ExpectedPods {
		cause = Cause{
			Code: BudgetPeerUnready, Subject: budgetRef(budget), Summary: fmt.Sprintf("an unready pod leaves PDB %s no room", budgetRef(budget)),
			Chain:  []Link{s.link(s.get(budgetRef(budget)), "disruptionsAllowed 0", "It has %d of %s healthy, and needs %d.", status.CurrentHealthy, words.Count(status.ExpectedPods, "pod"), status.DesiredHealthy)},
			Remedy: look + "   (heal the unready pod; leave the PDB alone, since it protects the last healthy ones)",
		}
	}
	cause.Confidence, cause.Missing = Likely, "its pods were not collected: "+look
	return cause
}

func (s scene) overlap(pod drain.Pod) Cause {
	cause := Cause{Code: BudgetOverlap, Confidence: Confirmed, Subject: podRef(pod.Pod), urgency: atOnce}
	var budgets []string
	for _, budget := range pod.Budgets {
		budgets, cause.Affected = append(budgets, budget.Name), append(cause.Affected, budgetRef(budget))
		cause.since = timeline.Latest(cause.since, s.t.Budgets.Series(budget.Namespace, budget.Name).Changes[0].Time)
	}
	cause.group = pod.Namespace + "/" + strings.Join(budgets, ",")
	cause.Summary = fmt.Sprintf("pod %s is selected by PDBs %s", podRef(pod.Pod), words.List(budgets))
	cause.Chain = []Link{s.link(s.cli("-n %s get pdb -o yaml", pod.Namespace), "their selectors all match the pod's labels",
		"Pod %s on %s is selected by PDBs %s. The eviction API refuses a pod with more than one, whatever they allow.", podRef(pod.Pod), pod.Spec.NodeName, words.List(budgets))}
	cause.Remedy = steps("narrow the PDBs' selectors so that each pod has one   (no downtime)",
		"delete all but the strictest of them   (risk: other pods that only they select lose their protection)")
	return cause
}

// exhausted follows a PDB at zero to the pods that it misses, which may be on any node.
func (s scene) exhausted(blocked *corev1.Pod, budget *policyv1.PodDisruptionBudget) (causes []Cause) {
	peers := s.unreadyPeers(blocked, budget)
	if before, ok := s.beforeReplacement(blocked, budget, peers); ok {
		causes = before.exhausted(blocked, budget)
		for i := range causes {
			causes[i].Healed = true
		}
		return causes
	}
	for _, peer := range peers {
		cause, ok := s.beneath(peer)
		if !ok {
			cause = s.peerUnready(peer, budget)
		}
		causes = append(causes, cause)
	}
	if len(causes) > 0 {
		return causes
	}
	if !s.t.HasAllIn("Pod", budget.Namespace) && budget.Status.CurrentHealthy < budget.Status.ExpectedPods {
		return []Cause{s.unseenBudget(budgetRef(budget).String())}
	}
	// No pod is unready, so either one is missing or nobody has counted them.
	if cause, ok := s.controllerManager(); ok {
		return []Cause{cause}
	}
	if w := s.t.Workloads.Series(blocked.Namespace, timeline.WorkloadOf(blocked)).At(s.at); w != nil {
		if cause, ok := s.webhookFailing(w.CreateFailure); ok {
			return []Cause{cause}
		}
	}
	return []Cause{{
		Code: DrainBlocked, Confidence: Likely, Subject: budgetRef(budget),
		Summary: fmt.Sprintf("PDB %s allows no eviction, although none of its pods is unready", budgetRef(budget)),
		Missing: "why it has too few pods: " + s.cli("-n %s get events", budget.Namespace),
		Remedy:  "get the workload's missing pods created; leave the PDB alone, since it protects the last healthy ones",
	}}
}

func (s scene) unreadyPeers(blocked *corev1.Pod, budget *policyv1.PodDisruptionBudget) []*corev1.Pod {
	peers := slices.DeleteFunc(s.t.PodsOf(budget, s.at), func(pod *corev1.Pod) bool {
		return timeline.PodReady(pod) || timeline.PodFinished(pod) || pod.DeletionTimestamp != nil
	})
	if len(peers) > 1 {
		peers = slices.DeleteFunc(peers, func(pod *corev1.Pod) bool { return pod.Name == blocked.Name })
	}
	return peers
}

// beforeReplacement is an earlier scene of the same drain, if the peers that were unready then have
// been deleted and those in their place have only just been made. These are the recovery, not the cause.
func (s scene) beforeReplacement(blocked *corev1.Pod, budget *policyv1.PodDisruptionBudget, peers []*corev1.Pod) (scene, bool) {
	began := s.t.Nodes.Series("", blocked.Spec.NodeName).Since(s.at, drain.Draining)
	if began.IsZero() || len(peers) == 0 || s.t.Snapshot() {
		return s, false
	}
	alive := func(pod *corev1.Pod) time.Time {
		return s.t.Pods.Series(pod.Namespace, pod.Name).Since(s.at, func(p *corev1.Pod) bool { return p.UID == pod.UID && p.DeletionTimestamp == nil })
	}
	before, whole := s, s
	whole.violation.Span = timeline.Span{From: began, To: s.at, Open: true}
	if slices.ContainsFunc(peers, func(peer *corev1.Pod) bool { return whole.lasting(alive(peer)) || s.trouble(peer).hard }) {
		return s, false
	}
	before.at = began.Add(s.at.Sub(began) / 2)
	earlier := before.unreadyPeers(blocked, budget)
	gone := len(earlier) > 0 && !slices.ContainsFunc(earlier, func(pod *corev1.Pod) bool { return !alive(pod).IsZero() })
	return before, gone && !s.replacedInVain(budget, before.at)
}

// replacedInVain says whether a pod of a PDB was made after a time, and was deleted without ever being ready.
func (s scene) replacedInVain(budget *policyv1.PodDisruptionBudget, after time.Time) bool {
	for _, series := range s.t.MaybeCovered(budget) {
		for _, change := range series.Changes {
			if !change.Deleted || !change.Time.After(after) || change.Time.After(s.at) {
				continue
			}
			last := change.Time.Add(-time.Nanosecond)
			pod := series.At(last)
			if pod == nil || !timeline.Selects(budget, pod) {
				continue
			}
			life := timeline.Span{From: series.Since(last, func(p *corev1.Pod) bool { return p.UID == pod.UID }), To: last}
			if life.From.After(after) && series.First(life, timeline.PodReady).IsZero() {
				return true
			}
		}
	}
	return false
}

func (s scene) peerUnready(peer *corev1.Pod, budget *policyv1.PodDisruptionBudget) Cause {
	since, trouble := s.unreadySince(peer), s.trouble(peer)
	cause := Cause{
		Code: BudgetPeerUnready, Confidence: Confirmed, Subject: podRef(peer), Affected: []Ref{budgetRef(budget)}, group: budgetRef(budget).String(), since: since,
		Summary: fmt.Sprintf("pod %s is unready and leaves PDB %s no room", podRef(peer), budget.Name),
		Chain: []Link{s.link(trouble.command, trouble.text, "Its peer %s on %s has been unready for %s: %s.",
			peer.Name, cmp.Or(peer.Spec.NodeName, "no node"), s.age(since), trouble.text)},
		Remedy: steps(trouble.command+"   (heal this pod; leave the PDB alone, since it protects the last healthy ones)",
			s.cli("-n %s delete pod %s", peer.Namespace, peer.Name)+"   (starts it afresh; it serves no traffic now, but its logs go with it)"),
	}
	if trouble.hard {
		cause.urgency = afterPatience
	}
	if drain.Guard(budget) {
		cause.Summary = fmt.Sprintf("the control-plane member on %s is unhealthy and leaves PDB %s no room", peer.Spec.NodeName, budgetRef(budget))
		cause.Remedy = s.cli("-n %s get pods --field-selector %s", peer.Namespace, "spec.nodeName="+peer.Spec.NodeName) +
			"   (heal the member that this guard watches; never delete a guard pod or its PDB, which would risk the quorum)"
	}
	cause.witness(peer)
	return cause
}
