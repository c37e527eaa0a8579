package availability

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

const (
	// networkReturn is how long after its update a node's network may take to come back.
	networkReturn = time.Minute
	// pollerReturn is how long before a node is seen to be away its poller may have ended, and how long after it may take to start.
	pollerReturn = 2 * time.Minute
	// reportLag is how far the samples of a poller lag behind, beside its own time between lines.
	reportLag = 20 * time.Second
)

// FromNodes has what each node's poller saw of an endpoint. A node's own update is left out.
func FromNodes(t *timeline.Timeline, e recording.Endpoint, window timeline.Span) (backends []Backend) {
	byNode := t.NodeProbes[e.Name]
	nodes := slices.Sorted(maps.Keys(byNode))
	updates := map[string][]timeline.Span{}
	for _, node := range nodes {
		updates[node] = t.Nodes.Series("", node).Spans(t.End, func(n *corev1.Node) bool { return n.Spec.Unschedulable })
		// One that was cordoned all along is not being updated.
		updates[node] = slices.DeleteFunc(updates[node], func(span timeline.Span) bool { return span.From.Before(byNode[node][0].From) && span.Open })
	}
	var lonely []timeline.Span
	if e.Name == recording.InClusterPods {
		lonely = tooManyAway(updates, min(recording.PeersOfAPoller, len(nodes)-1))
	}
	for _, node := range nodes {
		b := Unprobed(e)[0]
		b.Node = node
		b.addFromNode(byNode[node], slices.Concat(updates[node], lonely), window)
		b.Unseen = timeline.Total(unseenFromNode(t, e, node, updates[node], window))
		backends = append(backends, b)
	}
	// A node that joins may never get a poller that runs.
	for _, series := range t.Nodes.In("") {
		node := series.AtOrFirst(window.To)
		if node == nil || node.Labels[corev1.LabelOSStable] != "linux" || len(byNode[node.Name]) > 0 {
			continue
		}
		b := Unprobed(e)[0]
		b.Node = node.Name
		b.Unseen = timeline.Total(unseenFromNode(t, e, node.Name, nil, window))
		backends = append(backends, b)
	}
	return backends
}

// addFromNode leaves out an outage that begins in an update, until a little after that.
func (b *Backend) addFromNode(runs []recording.Probe, updates []timeline.Span, window timeline.Span) {
	var excused []timeline.Span
	wasDown := false
	// A poller on a new node may start before its network does.
	for _, run := range sinceReached(runs) {
		if run.Result == recording.ProbeDown && !wasDown {
			excused = nil
			for _, update := range updates {
				if update.Contains(run.From) {
					excused = append(excused, timeline.Span{From: update.From, To: update.To.Add(networkReturn)})
				}
			}
		}
		wasDown = run.Result == recording.ProbeDown
		span, during := (timeline.Span{From: run.From, To: run.To}).Clip(window)
		switch {
		case !during:
		case run.Result == recording.ProbeUnknown:
			b.Unusable = run.Error
			b.Unknown = append(b.Unknown, span)
		case run.Result == recording.ProbeUp:
			b.add(run, span)
		default:
			for _, part := range span.Without(excused) {
				b.add(run, part)
			}
		}
	}
}

// unseenFromNode are the times in which a node was in service, and its poller gave no usable sample.
func unseenFromNode(t *timeline.Timeline, e recording.Endpoint, node string, updates []timeline.Span, window timeline.Span) []timeline.Span {
	// Failures before a first success are not charged, so they must not count as seen.
	runs := sinceReached(t.NodeProbes[e.Name][node])
	series := t.Nodes.Series("", node)
	var covered []timeline.Span
	for _, away := range slices.Concat(updates, series.Spans(t.End, timeline.NodeUnready)) {
		covered = append(covered, timeline.Span{From: away.From.Add(-pollerReturn), To: away.To.Add(pollerReturn)})
	}
	// A node may join or leave.
	if life := series.Spans(t.End, func(*corev1.Node) bool { return true }); len(life) > 0 {
		if joined := life[0].From; joined.After(window.From) {
			covered = append(covered, timeline.Span{From: window.From, To: joined.Add(pollerReturn)})
		}
		if last := life[len(life)-1]; !last.Open {
			covered = append(covered, timeline.Span{From: last.To.Add(-pollerReturn), To: t.End})
		}
	}
	for _, run := range runs {
		if run.Result != recording.ProbeUnknown {
			covered = append(covered, timeline.Span{From: run.From, To: run.To})
		}
	}
	if len(runs) == 0 {
		return window.Without(covered)
	}
	if last := runs[len(runs)-1].To; t.End.Sub(last) < reportLag+6*e.Interval() {
		covered = append(covered, timeline.Span{From: last, To: timeline.Latest(last, t.End)})
	}
	return window.Without(covered)
}

// tooManyAway are the times in which at least some number of nodes were being updated, so that a poller may have had no peer left.
func tooManyAway(updates map[string][]timeline.Span, least int) (spans []timeline.Span) {
	var all []timeline.Span
	for _, own := range updates {
		all = append(all, own...)
	}
	for _, update := range all {
		var ends []time.Time
		for _, other := range all {
			if other.Contains(update.From) {
				ends = append(ends, other.To)
			}
		}
		if len(ends) >= max(least, 1) {
			slices.SortFunc(ends, time.Time.Compare)
			spans = append(spans, timeline.Span{From: update.From, To: ends[len(ends)-max(least, 1)]})
		}
	}
	return spans
}
