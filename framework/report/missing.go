package report

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// unread says why some input that was given and not read rules a pass out, or is "".
func unread(t *timeline.Timeline, preflight bool) string {
	if t.Unjudged != "" || !t.Snapshot() {
		return t.Unjudged
	}
	var needed []string
	for _, lost := range t.Header.Snapshot.Unread {
		name := "objects of any kind"
		if lost.Kind != "" {
			name = lost.Kind + "s"
		}
		if checked(t, lost, preflight) && !slices.Contains(needed, name) {
			needed = append(needed, name)
		}
	}
	if len(needed) == 0 {
		return ""
	}
	return "what could not be read may hold " + words.List(needed) + ", which the checks need"
}

// checked says whether a check reads what was lost. The rest serves only to explain a failure.
func checked(t *timeline.Timeline, lost recording.Unread, preflight bool) bool {
	draining := t.Plain() && slices.ContainsFunc(timeline.At(t.End, t.Nodes.In("")), func(node *corev1.Node) bool { return node.Spec.Unschedulable })
	evictions := preflight || draining
	system := t.Plain() && !preflight && (lost.Namespace == "" || lost.Namespace == components.Namespace)
	switch lost.Kind {
	case "", "ClusterVersion", "ClusterOperator", "Infrastructure", "MachineConfigPool", "Node":
		return true
	case "PodDisruptionBudget":
		return evictions
	case "Pod":
		guarded := lost.Namespace == "" || len(t.Budgets.In(lost.Namespace)) > 0
		return system || preflight || (evictions && guarded)
	case "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "Service", "EndpointSlice", "PersistentVolume", "PersistentVolumeClaim",
		"APIRequestCount", "ClusterServiceVersion", "VirtualMachineInstance":
		return preflight
	case "Deployment", "DaemonSet", "StatefulSet":
		return system
	}
	return false
}

func incomplete(t *timeline.Timeline) string {
	switch {
	case t.Header == nil:
	case t.Snapshot() && !t.Has(kinds.ClusterVersion) && !t.Absent(kinds.ClusterVersion):
		return "with no ClusterVersion, nothing is known of an upgrade; `oc get clusterversion -o yaml` has it, and `upgradecheck preflight` judges the rest without it"
	case t.Ended == "":
		return "the recording has no end line, so its runner was killed or still runs"
	case t.Failure != "":
		return "the run could not go on: " + t.Failure
	case t.Ended == recording.EndInterrupted || t.Ended == recording.EndError:
		return "the recording was interrupted"
	}
	return ""
}

// unreached says why a run did not get to all the releases that it set out for, or is "".
func unreached(t *timeline.Timeline, upgrades []*measure.Upgrade) string {
	switch last := upgrades[len(upgrades)-1]; {
	case last.Retargeted != (timeline.Release{}) && !last.Over():
		return fmt.Sprintf("someone else changed the target from %s to %s", last.To, last.Retargeted)
	case t.Header != nil && len(t.Header.Targets) > len(upgrades):
		return "the run ended before it requested " + words.List(t.Header.Targets[len(upgrades):])
	}
	return ""
}

// incidental are the kinds that preflight does as well without.
var incidental = []*kinds.Kind{kinds.Event, kinds.Lease, kinds.Namespace, kinds.Deployment, kinds.DaemonSet, kinds.StatefulSet}

func missing(t *timeline.Timeline, preflight bool) []string {
	list := []string{}
	for _, kind := range kinds.All() {
		if !kind.Required {
			continue // a check or a cause that needed it says so itself
		}
		switch {
		case t.Absent(kind) || t.HasAll(kind):
		case preflight && slices.Contains(incidental, kind):
		case !t.Has(kind):
			list = append(list, kind.Resource+" were not collected")
		case kind == kinds.Pod || (t.Snapshot() && kind == kinds.PodDisruptionBudget):
			list = append(list, kind.Resource+" were collected only in part")
		}
		for _, gap := range t.Gaps(kind, timeline.Span{From: t.Start, To: t.End}) {
			if gap.Open && !t.CatchingUp() {
				list = append(list, kind.Resource+" could not be watched from "+gap.From.Format(time.RFC3339))
			}
		}
	}
	for _, pause := range t.Pauses(timeline.Span{From: t.Start, To: t.End}) {
		list = append(list, fmt.Sprintf("the runner was not running for %s from %s", words.Duration(pause.Length()), pause.From.Format(time.RFC3339)))
	}
	for _, log := range t.Logs {
		if entry := "the log of pod " + log.Namespace + "/" + log.Pod + " could not be read: " + log.Error; log.Error != "" && !slices.Contains(list, entry) {
			list = append(list, entry)
		}
	}
	if t.Snapshot() {
		// Concat alone would make nil of an empty list, which is null in JSON.
		list = slices.Insert(list, 0, slices.Concat(t.Header.Snapshot.Problems, shortfalls(t))...)
	}
	if !t.Watched() && !preflight {
		list = append(list, "the API was not probed")
	}
	for _, b := range availability.Measure(t, timeline.Span{From: t.Start, To: t.End}) {
		if b.Role == recording.RoleControl && b.Samples == 0 {
			list = append(list, "the control URL never answered, so an outage of the runner's own network would be charged to the cluster: "+b.Unusable)
		}
	}
	return list
}

// shortfalls are what a snapshot's own objects show to be missing from it.
func shortfalls(t *timeline.Timeline) (list []string) {
	machines := 0
	for _, pool := range timeline.At(t.End, t.Pools.In("")) {
		machines += int(pool.Status.MachineCount)
	}
	if nodes := len(t.Nodes.In("")); nodes > 0 && nodes < machines {
		list = append(list, fmt.Sprintf("nodes were collected only in part: %d of the %d that the pools count", nodes, machines))
	}
	// Every release has this one.
	if t.Has(kinds.ClusterOperator) && t.Operators.Series("", "kube-apiserver").At(t.End) == nil {
		list = append(list, "clusteroperators were collected only in part")
	}
	if taken := t.Header.Snapshot; taken.To.Sub(taken.From) > time.Hour {
		list = append(list, "the files were collected over "+words.Duration(taken.To.Sub(taken.From))+", so some may be out of date")
	}
	return list
}
