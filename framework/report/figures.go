package report

import (
	"cmp"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// Window is a stretch of time.
type Window struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Hop holds the figures of one upgrade. A figure is null for what never happened, or was not seen.
type Hop struct {
	From            string          `json:"from"`
	To              string          `json:"to"`
	Image           string          `json:"image,omitempty"`
	Requested       time.Time       `json:"requested"`
	Acknowledgement Acknowledgement `json:"acknowledgement"`
	// CompletedSeconds runs from acceptance until ClusterVersion says Completed.
	CompletedSeconds *float64 `json:"completedSeconds"`
	Superseded       bool     `json:"superseded,omitempty"`
	// Estimated is set when the figures come from a snapshot.
	Estimated    bool       `json:"estimated,omitempty"`
	Operators    []Operator `json:"operators"`
	Pools        []Pool     `json:"pools"`
	Nodes        []Node     `json:"nodes"`
	CriticalPath []Step     `json:"criticalPath"`
}

// Acknowledgement is timed from the request.
type Acknowledgement struct {
	SeenSeconds     *float64      `json:"seenSeconds"`
	AcceptedSeconds *float64      `json:"acceptedSeconds"`
	LeaseHolders    []LeaseHolder `json:"leaseHolders"`
	Restarts        int           `json:"restarts"`
}

// LeaseHolder is one process of the cluster-version operator.
type LeaseHolder struct {
	Identity string `json:"identity"`
	Window
	Released bool `json:"released"`
}

// Operator is one operator's part in a hop.
type Operator struct {
	Name          string      `json:"name"`
	Version       string      `json:"version"`
	QueuedSeconds *float64    `json:"queuedSeconds"`
	WorkSeconds   *float64    `json:"workSeconds"`
	Done          bool        `json:"done"`
	Unhealthy     []Unhealthy `json:"unhealthy,omitempty"`
}

// Unhealthy is a time of Available=False or Degraded=True, tolerated or not.
type Unhealthy struct {
	Condition string `json:"condition"`
	Reason    string `json:"reason"`
	Message   string `json:"message"`
	Window
}

// Pool is one machine config pool's part in a hop.
type Pool struct {
	Name        string  `json:"name"`
	Nodes       int32   `json:"nodes"`
	Updated     int32   `json:"updated"`
	WorkSeconds float64 `json:"workSeconds"`
	Done        bool    `json:"done"`
	Paused      bool    `json:"paused"`
}

// Node is one node's part in a hop.
type Node struct {
	Name          string  `json:"name"`
	DrainSeconds  float64 `json:"drainSeconds"`
	RebootSeconds float64 `json:"rebootSeconds"`
	// Remaining are the pods of a drain that had not ended.
	Remaining []RemainingPod `json:"remaining,omitempty"`
}

// RemainingPod is a pod that a drain waits for, with the PDBs that cover it.
type RemainingPod struct {
	Namespace string   `json:"namespace"`
	Name      string   `json:"name"`
	Budgets   []string `json:"budgets"`
}

// Disruption is one backend's availability over the whole recording.
type Disruption struct {
	Backend    string `json:"backend"`
	Connection string `json:"connection"`
	// Node is set for a backend inside the cluster. It is the one that suffered most.
	Node    string   `json:"node,omitempty"`
	Seconds float64  `json:"seconds"`
	Windows []Outage `json:"windows"`
	// FaultSeconds is the part of Seconds that injected faults explain.
	FaultSeconds float64 `json:"faultSeconds,omitempty"`
	// ReplacementSeconds is the part in which the only API server, or its etcd, was being replaced.
	ReplacementSeconds float64 `json:"replacementSeconds,omitempty"`
	Samples            int     `json:"samples"`
	Retried            int     `json:"retried"`
	// ResolutionSeconds is the time between samples, and UnseenSeconds the time with none.
	ResolutionSeconds float64 `json:"resolutionSeconds"`
	UnseenSeconds     float64 `json:"unseenSeconds"`
}

// Outage is a window with its first few distinct errors.
type Outage struct {
	Window
	Errors []string `json:"errors"`
	// Replaced names the components whose replacement accounts for it.
	Replaced []string `json:"replaced,omitempty"`
}

// Fault is one of the plan. From and To are null for one that never hit the cluster.
type Fault struct {
	Kind string `json:"kind"`
	// Spec is the fault as --fault takes it.
	Spec             string     `json:"spec"`
	Landed           bool       `json:"landed"`
	From             *time.Time `json:"from"`
	To               *time.Time `json:"to"`
	Proof            string     `json:"proof,omitempty"`
	Error            string     `json:"error,omitempty"`
	Undone           bool       `json:"undone"`
	AllowanceSeconds float64    `json:"allowanceSeconds"`
	// RecoverySeconds is that of its slowest victim, and null if one did not recover.
	RecoverySeconds *float64 `json:"recoverySeconds"`
}

func newFault(f fault.Measured) Fault {
	fault := Fault{Kind: f.Kind, Spec: f.Spec, Landed: f.Landed, Proof: f.Proof, Error: f.Unproven(), Undone: f.Undone}
	if !f.From.IsZero() {
		fault.From = &f.From
		fault.To = new(timeline.Latest(f.From, f.To))
	}
	var slowest time.Duration
	recovered := f.Landed && len(f.Impacts) > 0
	for _, impact := range f.Impacts {
		fault.AllowanceSeconds = seconds(impact.Allowance)
		slowest = max(slowest, impact.Recovery.Length())
		recovered = recovered && !impact.Recovery.Open
	}
	if recovered {
		fault.RecoverySeconds = new(seconds(slowest))
	}
	return fault
}

func seconds(d time.Duration) float64 {
	return float64(d.Round(time.Millisecond).Milliseconds()) / 1000
}

func secondsBetween(from, to time.Time) *float64 {
	if from.IsZero() || to.IsZero() {
		return nil
	}
	return new(seconds(to.Sub(from)))
}

func window(span timeline.Span) Window { return Window{span.From, span.To} }

func newHop(t *timeline.Timeline, u *measure.Upgrade) Hop {
	hop := Hop{
		From: u.From.String(), To: u.To.String(), Image: u.To.Image, Requested: u.Requested,
		Acknowledgement:  Acknowledgement{LeaseHolders: []LeaseHolder{}, Restarts: len(u.Acknowledgement.Restarts)},
		CompletedSeconds: secondsBetween(u.Accepted, u.Completed), Superseded: !u.Superseded.IsZero(), Estimated: u.Estimated,
		Operators: []Operator{}, Pools: []Pool{}, Nodes: []Node{}, CriticalPath: criticalPath(u),
	}
	if !u.RequestUnseen && !u.Commanded {
		hop.Acknowledgement.SeenSeconds = secondsBetween(u.Requested, u.Acknowledgement.Seen)
		hop.Acknowledgement.AcceptedSeconds = secondsBetween(u.Requested, u.Accepted)
	}
	for _, holder := range u.Acknowledgement.Holders {
		hop.Acknowledgement.LeaseHolders = append(hop.Acknowledgement.LeaseHolders, LeaseHolder{holder.Identity, window(holder.Span), holder.Released})
	}
	for _, o := range u.Operators {
		operator := Operator{
			Name: o.Name, Version: o.Version, Done: o.Done,
			QueuedSeconds: secondsBetween(o.Queued.From, o.Queued.To), WorkSeconds: secondsBetween(o.Work.From, o.Work.To),
		}
		for _, e := range o.Unhealthy {
			operator.Unhealthy = append(operator.Unhealthy, Unhealthy{string(e.Condition.Type), e.Condition.Reason, e.Condition.Message, window(e.Span)})
		}
		hop.Operators = append(hop.Operators, operator)
	}
	for _, p := range u.Pools {
		hop.Pools = append(hop.Pools, Pool{Name: p.Name, Nodes: p.Machines, Updated: p.Updated, WorkSeconds: seconds(p.Work.Length()), Done: p.Done, Paused: p.Paused})
	}
	for _, n := range u.Nodes {
		hop.Nodes = append(hop.Nodes, newNode(t, n))
	}
	return hop
}

func newNode(t *timeline.Timeline, n drain.Node) Node {
	node := Node{Name: n.Name, DrainSeconds: seconds(timeline.Total(n.Drains)), RebootSeconds: seconds(timeline.Total(n.Reboots))}
	if len(n.Drains) == 0 || !n.Drains[len(n.Drains)-1].Open {
		return node
	}
	for _, pod := range drain.Remaining(t, n.Name, n.Drains[len(n.Drains)-1].To) {
		remaining := RemainingPod{Namespace: pod.Namespace, Name: pod.Name, Budgets: []string{}}
		for _, budget := range pod.Budgets {
			remaining.Budgets = append(remaining.Budgets, budget.Name)
		}
		node.Remaining = append(node.Remaining, remaining)
	}
	return node
}

// allBackends covers the whole recording. The pollers start later than it, but before the upgrade.
func allBackends(first *measure.Upgrade) []availability.Backend {
	t := first.Timeline
	return append(availability.Measure(t, timeline.Span{From: t.Start, To: t.End}), first.WorstNodes(timeline.Span{From: first.Window.From, To: t.End})...)
}

func disruption(t *timeline.Timeline, c config.Config, upgrades []*measure.Upgrade) []Disruption {
	all := []Disruption{}
	for _, b := range allBackends(upgrades[0]) {
		d := Disruption{
			Backend: b.Name, Node: b.Node, Connection: b.Connection, Seconds: seconds(b.Down), Windows: []Outage{}, Samples: b.Samples, Retried: b.Retried,
			ResolutionSeconds: seconds(cmp.Or(t.Header.Endpoint(b.Name).Interval(), c.Probe.Interval.Duration)), UnseenSeconds: seconds(b.Unseen),
		}
		var replaced, others []timeline.Span
		for _, outage := range b.Outages {
			interruption, _ := upgrades[0].Interruption(b.Name, outage.Span)
			d.Windows = append(d.Windows, Outage{Window: window(outage.Span), Errors: outage.Errors, Replaced: interruption.Replaced})
			if len(interruption.Replaced) > 0 {
				replaced = append(replaced, outage.Span)
			} else {
				others = append(others, outage.Span)
			}
		}
		d.ReplacementSeconds = seconds(timeline.Total(replaced))
		d.FaultSeconds = seconds(upgrades[0].Excused(symptom.Outage.Of(ref.Backend(b.Name)), others...).Length())
		all = append(all, d)
	}
	return all
}
