package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/recovery"
)

// Fault is one fault that fired in an Upgrade or, for the last, that never did.
type Fault struct {
	recovery.Fault
	upgrade *Upgrade
}

// RecoverWithin holds when a fault is shown to have landed, and all that it hit
// is healthy again within limit of the end of the fault's allowance.
func RecoverWithin(limit config.Duration) Invariant[Fault] {
	return func(f Fault) Result {
		if why := f.Unproven(); why != "" {
			return result(Inconclusive, "%s", why)
		}
		if f.Kind == config.Rollback {
			r := Complete()(f.upgrade)
			r.Message = f.Spec + " landed, and " + r.Message
			return r
		}
		var results []Result
		var slowest recovery.Impact
		for _, impact := range f.Impacts {
			if results = append(results, f.judge(impact, limit)); impact.Recovery.Length() >= slowest.Recovery.Length() {
				slowest = impact
			}
		}
		healthy := result(Pass, "%s landed (%s), and the cluster recovered in %s; its allowance is %s",
			f.Spec, f.Proof, words.Duration(slowest.Recovery.Length()), words.Duration(slowest.Allowance))
		healthy.Took = slowest.Recovery.Length()
		return worst(results, healthy)
	}
}

// Unproven says why the fault cannot be taken to have landed, or is "".
func (f Fault) Unproven() string {
	switch {
	case f.Landed:
		return ""
	case f.Error != "":
		return fmt.Sprintf("fault %s did not land: %s", f.Spec, f.Error)
	case f.Stage == recording.FaultPlanned:
		return fmt.Sprintf("fault %s did not land: its trigger never came", f.Spec)
	}
	return fmt.Sprintf("fault %s is not shown to have landed: the recording ends before its proof", f.Spec)
}

func (f Fault) judge(impact recovery.Impact, limit config.Duration) Result {
	u, span, part := f.upgrade, impact.Recovery, impact.Awaited
	topic, subject, kind := Leader, "the cluster-version operator", "Lease"
	switch part.Kind {
	case "Backend":
		topic, subject, kind = Outage, part.Name, ""
	case "Node":
		topic, subject, kind = NodeReadiness, "node "+part.Name, "Node"
	case "Drain":
		topic, subject, kind = Drain, "the drain of "+part.Name, "Node"
	case "Workload":
		topic, subject, kind = Replacement, part.Name, "Pod"
	}
	verb := "took %s to recover"
	if span.Open {
		verb = "had not recovered %s"
	}
	what := fmt.Sprintf("%s "+verb+" after %s, whose allowance is %s", subject, words.Duration(span.Length()), f.Spec, words.Duration(impact.Allowance))
	budget := config.Budget{Fail: config.Duration{Duration: impact.Allowance + limit.Duration}}
	r := grade(what, span.Length(), u.blindEdges(kind, span), budget).about(u.violation(topic, part.Name, span))
	if span.Open && r.Outcome == Pass {
		r.Outcome, r.Message = Inconclusive, r.Message+"; "+cmp.Or(u.cutShort(), "the run ended first")
	}
	return r
}

// Recovering says whether a fault's recovery is still open and still within its budget.
func (u *Upgrade) Recovering() bool {
	return slices.ContainsFunc(u.allFaults, func(f recovery.Fault) bool {
		return f.Landed && slices.ContainsFunc(f.Impacts, func(i recovery.Impact) bool {
			return i.Recovery.Open && i.Recovery.Length() < i.Allowance+u.config.Budgets.Recovery.Duration
		})
	})
}

// explains says whether a fault can account for trouble of some topic.
func explains(f recovery.Fault, topic Topic, name string) bool {
	named := slices.Contains(f.Nodes, name)
	switch topic {
	case Request:
		return f.CVO
	case Completion, Duration:
		return true
	case OperatorWork:
		return f.CVO || f.Wide || slices.Contains(f.Operators, name)
	case OperatorHealth:
		return f.Wide || slices.Contains(f.Operators, name)
	case Drain:
		return f.Wide || f.Kind == config.DeletePods || (f.Kind == config.BlockDrain && named)
	case Pool:
		return f.Wide || f.Kind == config.DeletePods || slices.Contains(f.Pools, name)
	case NodeReadiness:
		return f.Target == "all" || (f.Wide && named)
	case Outage:
		return f.API || (!aboutKubeAPI(name) && (f.Wide || f.Kind == config.DeletePods))
	case CanaryBudget:
		return f.Wide || f.Kind == config.DeletePods
	case Restarts, Repeats, Alert:
		return true
	}
	return false
}

// aboutKubeAPI is also true of no name, which stands for our own watches.
func aboutKubeAPI(backend string) bool { return backend == "" || backend == recording.KubeAPI }

// Excuse is the part of a span that faults explain.
type Excuse struct {
	Spans []timeline.Span
	// Faults are in their replayable form.
	Faults []string
}

// Length counts an overlap once.
func (e Excuse) Length() time.Duration { return timeline.Total(e.Spans) }

func (e *Excuse) add(f recovery.Fault, span, window timeline.Span) {
	if part, ok := span.Clip(window); ok && part.Length() > 0 {
		if e.Spans = append(e.Spans, part); !slices.Contains(e.Faults, f.Spec) {
			e.Faults = append(e.Faults, f.Spec)
		}
	}
}

func (e Excuse) note() string {
	if len(e.Faults) == 0 {
		return ""
	}
	return fmt.Sprintf(" (%s of it put down to fault %s)", words.Duration(e.Length()), words.List(e.Faults))
}

// Delay is the part of a wait in which a fault was in force or being recovered from, within its allowance.
func (u *Upgrade) Delay(topic Topic, name string, wait timeline.Span) (e Excuse) {
	for _, f := range u.allFaults {
		for _, impact := range f.Impacts {
			end := impact.Recovery.To
			if f.Wide {
				end = end.Add(u.config.Budgets.Allowances.Reconnect.Duration) // controllers come back after their nodes and API
			}
			if explains(f, topic, name) {
				e.add(f, wait, timeline.Span{From: impact.Hit.From, To: timeline.Earliest(end, impact.Deadline())})
			}
		}
	}
	return e
}

// orderLatency is how long after the runner's order a node may act on it.
const orderLatency = 2 * time.Second

// symptoms is the part of some episodes that faults explain: each must have
// begun with a fault, and is the fault's until the allowance ends.
func (u *Upgrade) symptoms(topic Topic, name string, episodes ...timeline.Span) (e Excuse) {
	for _, f := range u.allFaults {
		for _, impact := range f.Impacts {
			// Conditions are reported late, but the probes see an outage as it begins.
			onset := timeline.Span{From: impact.Hit.From, To: impact.Recovery.To.Add(u.config.Budgets.Allowances.Reconnect.Duration)}
			window := timeline.Span{From: impact.Hit.From, To: impact.Deadline()}
			switch {
			case topic == Outage && !aboutKubeAPI(name):
				// What stands behind kube-api, or on a node, comes back after it does.
				onset.From, window.From = onset.From.Add(-time.Second), window.From.Add(-time.Second)
			case topic == Outage && f.Kind == config.RebootNode:
				onset.To = impact.Hit.To.Add(u.config.Budgets.Allowances.Reconnect.Duration)
				window.To = onset.To
			case topic == Outage:
				onset = timeline.Span{From: impact.Hit.From.Add(-time.Second), To: impact.Hit.To.Add(orderLatency)}
				window = timeline.Span{From: onset.From, To: impact.Hit.To.Add(u.config.Budgets.Allowances.Reconnect.Duration)}
			}
			for _, episode := range episodes {
				if explains(f, topic, name) && onset.Contains(episode.From) {
					e.add(f, episode, window)
				}
			}
		}
	}
	return e
}

// unexplained leaves out the episodes that faults explain in full.
func (u *Upgrade) unexplained(topic Topic, name string, episodes []timeline.Span) []timeline.Span {
	return slices.DeleteFunc(slices.Clone(episodes), func(episode timeline.Span) bool {
		excuse := u.symptoms(topic, name, episode)
		return len(excuse.Spans) > 0 && excuse.Length() >= episode.Length()
	})
}

// gradeWait judges a wait, less what faults explain. kind is that of the objects whose changes timed it.
func (u *Upgrade) gradeWait(what string, v Violation, kind string, budget config.Budget) Result {
	excuse := u.Delay(v.Topic, v.Name, v.Span)
	return grade(what+excuse.note(), v.Length()-excuse.Length(), u.blindEdges(kind, v.Span), budget)
}
