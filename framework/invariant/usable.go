package invariant

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// kubeletStart is how long a kubelet that has just started may say that it is not ready.
const kubeletStart = time.Minute

// LeaveNodesUsable holds when, in the end, every node is ready, and none is cordoned that was not before.
func LeaveNodesUsable() Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		t := u.timeline
		if !t.Has("Node") {
			return result(Inconclusive, "nodes were not collected; get them with: %s", CollectKubernetes)
		}
		if r, ok := u.awaitsEnd("Node"); ok {
			return r
		}
		var results []Result
		var cordonedBefore []string
		for _, trouble := range u.Current() {
			switch {
			case trouble.Kind == components.Unready:
				results = append(results, u.judgeUnready(trouble))
			case trouble.Kind == components.Silent:
				results = append(results, u.judgeSilent(trouble))
			case trouble.Kind == components.Cordoned && trouble.Older:
				cordonedBefore = append(cordonedBefore, trouble.Name)
			case trouble.Kind == components.Cordoned:
				results = append(results, u.judgeCordon(trouble))
			}
		}
		healthy := result(Pass, "none of %s is unready or cordoned", words.Count(len(timeline.At(t.End, t.Nodes.In(""))), "node"))
		if len(cordonedBefore) > 0 {
			healthy.Message += ", but for the cordon of " + words.List(cordonedBefore) + ", which is older than the upgrade"
		}
		return u.leftSo(results, healthy)
	}
}

func (u *Upgrade) judgeUnready(trouble components.Trouble) Result {
	violation := u.troubleViolation(NodeDown, trouble)
	series := u.timeline.Nodes.Series("", trouble.Name)
	node := series.At(violation.To)
	what := fmt.Sprintf("%s has not been ready for %s", trouble.Name, words.Duration(violation.Length()))
	if trouble.Older {
		what = trouble.Name + " is not ready, as it was not before the upgrade"
	}
	joining := !trouble.Older && violation.From.Equal(series.Changes[0].Time)
	starting := timeline.NodeReadiness(node).Status == corev1.ConditionFalse && violation.Length() < kubeletStart
	// With no command to say when an upgrade is over, only a cordon says that a node is meant to be down.
	unplanned := !u.Commanded && u.timeline.Ended != "" && !node.Spec.Unschedulable && !starting
	switch {
	case u.overdue(trouble) && (!joining || violation.Length() >= u.config.Budgets.Settle.Duration):
		return result(Fail, "%s", what).about(violation)
	case joining:
		return result(Skip, "%s is joining the cluster", trouble.Name)
	case u.concluded() || unplanned:
		return result(Fail, "%s", what).about(violation)
	}
	return u.underWay(what)
}

func (u *Upgrade) judgeSilent(trouble components.Trouble) Result {
	violation := u.troubleViolation(NodeDown, trouble)
	what := fmt.Sprintf("the kubelet of %s has not renewed its Lease for %s, although the node reads Ready", trouble.Name, words.Duration(violation.Length()))
	if u.concluded() && violation.Length() >= components.LeaseDuration(u.timeline, trouble.Name) {
		return result(Fail, "%s", what).about(violation)
	}
	return result(Inconclusive, "%s", what)
}

// sameWindow is how long after the control plane's upgrade a cordon is taken for a part of that upgrade.
const sameWindow = 6 * time.Hour

func (u *Upgrade) judgeCordon(trouble components.Trouble) Result {
	t := u.timeline
	violation := u.troubleViolation(Cordon, trouble)
	left := result(Fail, "%s has been cordoned for %s, and was not before the upgrade", trouble.Name, words.Duration(violation.Length())).about(violation)
	switch {
	case u.commandFailed():
		return result(Fail, "%s is still cordoned, since the upgrade command failed", trouble.Name).about(u.commandViolation())
	case u.concluded():
		return left
	case u.Commanded:
		return u.underWay(trouble.Name + " was cordoned")
	case components.Mixed(t):
		return result(Skip, "%s is cordoned, and the upgrade goes on", trouble.Name)
	case u.overdue(trouble) && u.upgradedAround(violation.From):
		return left
	}
	return result(Warn, "%s is cordoned, and nothing shows whether an upgrade left it so", trouble.Name)
}

// upgradedAround says whether a cluster that is all on one version is known to have been upgraded at about a time.
func (u *Upgrade) upgradedAround(at time.Time) bool {
	t := u.timeline
	if !t.Snapshot() {
		return components.KubernetesChanged(u.Components)
	}
	began := components.Began(t)
	// Static pods that are as old as their cluster were installed, and not upgraded.
	var installed time.Time
	for _, node := range timeline.At(t.End, t.Nodes.In("")) {
		installed = timeline.Earliest(installed, node.CreationTimestamp.Time)
	}
	return began.Sub(installed) > kubeletStart && !components.Predates(t, at) && at.Sub(began) < sameWindow
}
