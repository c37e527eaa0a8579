package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
	"github.com/upgradecheck/upgradecheck/monitors/outcomes"
)

// The groups of lanes, in the order in which they are shown.
const (
	requestLanes   = "Request"
	faultLanes     = "Faults"
	checkLanes     = "Your checks"
	backendLanes   = "Backends"
	operatorLanes  = "Operators"
	componentLanes = "Components"
	poolLanes      = "Pools"
	nodeLanes      = "Nodes"
)

const commandLane = "upgrade command"

// lane is one row of the timeline, which the HTML page and the intervals both show.
type lane struct {
	group, name string
	bars        []bar
}

type bar struct {
	timeline.Span
	// kind is a word for people, and a class of the page's style sheet.
	kind, detail, reason string
	// failing is set if a check fails over its object during it.
	failing bool
}

type laneSet struct {
	lanes []*lane
	index map[[2]string]*lane
	whole timeline.Span
}

// lane is made even if nothing is put on it, to show that it was watched.
func (s *laneSet) lane(group, name string) *lane {
	key := [2]string{group, name}
	if s.index[key] == nil {
		s.index[key] = &lane{group: group, name: name}
		s.lanes = append(s.lanes, s.index[key])
	}
	return s.index[key]
}

func (s *laneSet) add(l *lane, b bar, spans ...timeline.Span) {
	for _, span := range spans {
		var shown bool
		b.Span, shown = span.Clip(s.whole)
		if shown && !span.From.IsZero() {
			l.bars = append(l.bars, b)
		}
	}
}

func lanes(t *timeline.Timeline, upgrades []*measure.Upgrade) []*lane {
	s := &laneSet{index: map[[2]string]*lane{}, whole: timeline.Span{From: t.Start, To: t.End, Open: true}}
	for _, u := range upgrades {
		if !u.None {
			s.request(u)
			s.operators(t, u)
		}
		s.components(u)
		s.machines(u)
		s.faults(u)
	}
	s.customChecks(t, upgrades[0].Config.Checks)
	watched := kinds.ClusterOperator
	unseen := "changes to operators were not seen as they happened"
	if t.Plain() {
		watched = kinds.Pod
		unseen = "changes to pods were not seen as they happened"
	}
	if gaps := t.Gaps(watched, s.whole); len(gaps) > 0 {
		s.add(s.lane(requestLanes, "our watches"), bar{kind: "unseen", detail: unseen}, gaps...)
	}
	for _, b := range allBackends(upgrades[0]) {
		l := s.lane(backendLanes, b.Name+" "+b.Connection)
		for _, outage := range b.Outages {
			detail := words.Excerpt(strings.Join(outage.Errors, "; "))
			if b.Node != "" {
				detail = "from " + b.Node + ": " + detail
			}
			if interruption, _ := upgrades[0].Interruption(b.Name, outage.Span); len(interruption.Replaced) > 0 {
				detail = "while " + interruption.Reason() + ": " + detail
			}
			s.add(l, bar{kind: "outage", detail: detail}, outage.Span)
		}
	}
	order := []string{requestLanes, faultLanes, checkLanes, backendLanes, operatorLanes, componentLanes, poolLanes, nodeLanes}
	slices.SortStableFunc(s.lanes, func(a, b *lane) int {
		return cmp.Or(slices.Index(order, a.group)-slices.Index(order, b.group), a.begins(t.End).Compare(b.begins(t.End)))
	})
	return s.lanes
}

// begins sorts operators and nodes into the staircase that an upgrade makes.
func (l *lane) begins(end time.Time) time.Time {
	if i := slices.IndexFunc(l.bars, func(b bar) bool { return b.kind == "working" || b.kind == "drain" }); i >= 0 {
		return l.bars[i].From
	}
	return end
}

func (s *laneSet) request(u *measure.Upgrade) {
	if u.Commanded {
		s.command(u)
		return
	}
	l := s.lane(requestLanes, "ClusterVersion")
	what := fmt.Sprintf("%s to %s", u.From, u.To)
	s.add(l, bar{kind: "requested", detail: what + ", not yet accepted"}, u.Acknowledgement.Wait)
	for _, refusal := range u.Acknowledgement.Refusals {
		s.add(l, bar{kind: "refused", detail: words.Excerpt(refusal.Condition.Message), reason: refusal.Condition.Reason}, refusal.Span)
	}
	s.add(l, bar{kind: "applying", detail: what}, timeline.Span{From: u.Accepted, To: timeline.Earliest(u.Completed, u.Window.To), Open: u.Completed.IsZero() && u.Window.Open})
	if u.Settling.Length() > 0 {
		s.add(l, bar{kind: "settling", detail: "until every operator is at rest"}, u.Settling)
	}
	for _, holder := range u.Acknowledgement.Holders {
		span := holder.Span
		end := "it released the lease"
		switch {
		case holder.Released:
		case holder.Open && span.To.Sub(holder.Renewed) <= holder.Duration:
			end = "it holds the lease"
		default:
			span.To = timeline.Latest(span.From, holder.Renewed)
			span.Open = false
			end = "its last renewal; it did not release the lease"
		}
		// A holder may span two hops.
		if lease := s.lane(requestLanes, "lease holders"); !slices.ContainsFunc(lease.bars, func(b bar) bool { return b.reason == holder.Identity }) {
			s.add(lease, bar{kind: "lease", detail: words.Excerpt(holder.Identity) + "; " + end, reason: holder.Identity}, span)
		}
	}
}

func (s *laneSet) command(u *measure.Upgrade) {
	l := s.lane(requestLanes, commandLane)
	exited := u.Settling.From
	running := timeline.Span{From: u.Accepted, To: timeline.Earliest(exited, u.Window.To), Open: exited.IsZero()}
	s.add(l, bar{kind: "applying", detail: fmt.Sprintf("%s to %s", u.From, u.To)}, running)
	if u.Settling.Length() > 0 {
		s.add(l, bar{kind: "settling", detail: "until the API, the nodes and kube-system are at rest"}, u.Settling)
	}
}

func (s *laneSet) components(u *measure.Upgrade) {
	for _, c := range u.Components {
		if c.Changed() {
			s.add(s.lane(componentLanes, c.Label()), bar{kind: "working", detail: words.Excerpt(c.Before + " to " + c.After)}, c.Step)
		}
	}
}

func (s *laneSet) operators(t *timeline.Timeline, u *measure.Upgrade) {
	for _, o := range u.Operators {
		l := s.lane(operatorLanes, o.Name)
		s.add(l, bar{kind: "queued", detail: "waiting for its turn"}, o.Queued)
		s.add(l, bar{kind: "working", detail: fmt.Sprintf("on %s; it reports %s", u.To, cmp.Or(words.Excerpt(o.Version), "no version"))}, o.Work)
		series := t.Operators.Series("", o.Name)
		for _, span := range timeline.Within(u.Applying(), series.Spans(u.Window.To, operators.Progressing)) {
			c := timeline.Condition(series.At(span.From).Status.Conditions, configv1.OperatorProgressing)
			s.add(l, bar{kind: "progressing", detail: words.Excerpt(c.Message), reason: c.Reason}, span)
		}
		for _, e := range o.Unhealthy {
			kind := "degraded"
			if e.Condition.Type == configv1.OperatorAvailable {
				kind = "unavailable"
			}
			s.add(l, bar{kind: kind, detail: words.Excerpt(e.Condition.Message), reason: e.Condition.Reason}, e.Span)
		}
	}
}

func (s *laneSet) machines(u *measure.Upgrade) {
	for _, pool := range u.Pools {
		l := s.lane(poolLanes, pool.Name)
		kind := "working"
		if pool.Paused {
			kind = "paused"
		}
		s.add(l, bar{kind: kind, detail: fmt.Sprintf("%d of %s updated", pool.Updated, words.Count(pool.Machines, "node"))}, pool.Work)
		s.add(l, bar{kind: "degraded"}, pool.Degraded...)
	}
	for _, node := range u.Nodes {
		l := s.lane(nodeLanes, node.Name)
		s.add(l, bar{kind: "drain"}, node.Drains...)
		s.add(l, bar{kind: "reboot", detail: "unready while being updated"}, node.Reboots...)
		s.add(l, bar{kind: "unready", detail: "while not being updated"}, node.Lapses...)
	}
}

func (s *laneSet) faults(u *measure.Upgrade) {
	for _, f := range u.Faults {
		l := s.lane(faultLanes, f.Spec)
		for _, impact := range f.Impacts {
			s.add(l, bar{kind: "recovery", detail: "its allowance is " + words.Duration(impact.Allowance)}, impact.Recovery)
			s.add(l, bar{kind: "fault", detail: cmp.Or(f.Unproven(), f.Proof), reason: f.Kind}, impact.Hit)
		}
		if len(f.Impacts) == 0 {
			s.add(l, bar{kind: "fault", detail: cmp.Or(f.Unproven(), f.Proof), reason: f.Kind}, timeline.Span{From: f.From, To: timeline.Latest(f.From, f.To)})
		}
	}
}

func (s *laneSet) customChecks(t *timeline.Timeline, checks []config.Check) {
	for _, own := range checks {
		m := outcomes.Measure(t, own, s.whole)
		if !m.Recorded {
			continue
		}
		l := s.lane(checkLanes, own.Name)
		for _, lapse := range m.Failed {
			s.add(l, bar{kind: "false", detail: words.Excerpt(lapse.Outcome.Why)}, lapse.Span)
		}
		for _, lapse := range m.Unseen {
			s.add(l, bar{kind: "unseen", detail: words.Excerpt(lapse.Outcome.Why)}, lapse.Span)
		}
	}
}
