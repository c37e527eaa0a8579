package forecast

import (
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Window is how long to book for the upgrade.
type Window struct {
	Length time.Duration
	// Basis has a sentence for each part of it.
	Basis []string
}

// These are allowances for what no object shows. They are meant to be a little generous.
const (
	usualStart         = 30 * time.Second
	rebootOfMachine    = 15 * time.Minute
	rebootOfVM         = 5 * time.Minute
	newKubelet         = 2 * time.Minute
	newControlPlane    = 5 * time.Minute
	operatorsOfRelease = time.Hour
	// The router may take an hour to stop, and needs about a minute.
	platformStop = 2 * time.Minute
	// A pod that took longer than this has become ready again, long after it started.
	longestStart = 15 * time.Minute
	// An upgrade that took longer than this was stuck.
	longestUpgrade = 6 * time.Hour
)

// timeToLeave is how long after the cordon a pod has gone: it waits for each wave of its PDB before it to be replaced, and then uses all its grace period.
func (own *pod) timeToLeave(n *node) time.Duration {
	grace := time.Duration(ptr.Deref(own.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)) * time.Second
	if timeline.Platform(own.Namespace) {
		grace = min(grace, platformStop)
	}
	if len(own.budgets) == 0 {
		return grace
	}
	waves := time.Duration(n.waves[own.budgets[0]])
	perWave := own.timeToStart()
	// A StatefulSet makes the new pod only once the old one has gone.
	if own.family.workload.Kind == "StatefulSet" {
		perWave += grace
	}
	return own.timeToStart() + waves*perWave + grace
}

func (own *pod) timeToStart() time.Duration {
	took := timeline.PodCondition(own.Pod, corev1.PodReady).LastTransitionTime.Sub(own.CreationTimestamp.Time)
	if !own.sound || took <= 0 || took > longestStart {
		return usualStart
	}
	return took
}

// estimateWindow also sets each node's Start and Length.
func estimateWindow(t *timeline.Timeline, nodes []Node, pools []*pool, hops int) Window {
	var w Window
	if t.Plain() {
		w = plainWindow(nodes, pools)
	} else {
		w = openShiftWindow(t, nodes, pools)
	}
	w.say("A drain is allowed the whole grace period of each user's pod, and the time that its PDB's pods took to start.")
	if hops > 1 {
		w.Length *= time.Duration(hops)
		w.say("All that is counted once for each of the %d hops.", hops)
	}
	return w
}

func (w *Window) say(format string, args ...any) {
	w.Basis = append(w.Basis, fmt.Sprintf(format, args...))
}

func plainWindow(nodes []Node, pools []*pool) (w Window) {
	for i := range nodes {
		nodes[i].Length = nodes[i].drain + newKubelet
		if nodes[i].controlPlane {
			nodes[i].Length += newControlPlane
		}
	}
	w.Length = lineUp(nodes, pools)
	w.say("The nodes are taken one at a time. Each is allowed its drain and %s for its kubelet, and a control-plane node %s more.",
		words.Duration(newKubelet), words.Duration(newControlPlane))
	return w
}

func openShiftWindow(t *timeline.Timeline, nodes []Node, pools []*pool) (w Window) {
	reboot := rebootOfVM
	if slices.Contains([]string{"BareMetal", "None", ""}, t.Platform) {
		reboot = rebootOfMachine
	}
	var masters time.Duration
	for i := range nodes {
		nodes[i].Length = nodes[i].drain + reboot
		if nodes[i].controlPlane && nodes[i].Skipped == "" {
			masters += nodes[i].Length
		}
	}
	operators := operatorsOfRelease
	// ClusterVersion waits for the masters, and not for the other pools.
	if last := lastUpgrade(t); last > 0 {
		operators = max(last-masters, last/2)
		w.say("The operators come first, and are allowed %s. The last upgrade took %s with its masters.", words.Duration(operators), words.Duration(last))
	} else {
		w.say("The operators come first, and are allowed %s, since the history has no upgrade to go by.", words.Duration(operators))
	}
	longest := max(lineUp(nodes, pools), reboot)
	for i := range nodes {
		nodes[i].Start += operators
	}
	w.Length = operators + longest
	w.say("Then the pools update side by side, and the longest takes %s. Each node is allowed its drain and %s to reboot.", words.Duration(longest), words.Duration(reboot))
	return w
}

// lineUp starts each node as soon as its pool has room, and returns when the last one ends.
func lineUp(nodes []Node, pools []*pool) (end time.Duration) {
	freeAt := map[string][]time.Duration{}
	for _, own := range pools {
		freeAt[own.name] = make([]time.Duration, min(own.maxUnavailable, len(nodes)))
	}
	for i, n := range nodes {
		if n.Skipped != "" {
			nodes[i].Length = 0
			continue
		}
		turns := freeAt[n.Pool]
		first := slices.Index(turns, slices.Min(turns))
		nodes[i].Start = turns[first]
		turns[first] += n.Length
		end = max(end, turns[first])
	}
	return end
}

// lastUpgrade is zero if there was none. The oldest entry of the history is the installation.
func lastUpgrade(t *timeline.Timeline) time.Duration {
	cv := t.Version().At(t.End)
	if cv == nil {
		return 0
	}
	history := cv.Status.History
	for _, entry := range history[:max(len(history)-1, 0)] {
		if entry.State != configv1.CompletedUpdate || entry.CompletionTime == nil {
			continue
		}
		if took := entry.CompletionTime.Sub(entry.StartedTime.Time); took > 0 && took < longestUpgrade {
			return took
		}
	}
	return 0
}
