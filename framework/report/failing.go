package report

import (
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// laneKinds has the kind of object that the lanes of each group are about.
var laneKinds = map[string]string{
	requestLanes: "ClusterVersion", checkLanes: "Check", backendLanes: "Backend", operatorLanes: "ClusterOperator", poolLanes: "MachineConfigPool", nodeLanes: "Node",
}

func (l *lane) object() ref.Object {
	switch {
	case l.group == requestLanes && l.name == laneKinds[requestLanes]:
		return ref.Version()
	case l.group == requestLanes && l.name == commandLane:
		return ref.Command()
	case l.group == backendLanes:
		backend, _, _ := strings.Cut(l.name, " ")
		return ref.Backend(backend)
	}
	return ref.Object{Kind: laneKinds[l.group], Name: l.name}
}

// markFailing marks the bars of the objects that a check fails over, and of those that its causes blame.
func (r *Report) markFailing(results []check.Result) {
	failing := map[ref.Object][]timeline.Span{}
	for i, result := range results {
		if result.Outcome != check.Fail {
			continue
		}
		for _, s := range result.Symptoms {
			if !s.OnlyWarns {
				failing[s.Subject] = append(failing[s.Subject], s.Span)
			}
		}
		for _, index := range r.Checks[i].Causes {
			cause := r.Causes[index]
			failing[cause.Subject] = append(failing[cause.Subject], cause.Span)
		}
	}
	for _, l := range r.lanes {
		for i, b := range l.bars {
			overlaps := func(span timeline.Span) bool { return b.From.Before(span.To) && b.To.After(span.From) }
			// To wait for its turn is no fault of an operator's.
			l.bars[i].failing = b.kind != "queued" && slices.ContainsFunc(failing[l.object()], overlaps)
		}
	}
}
