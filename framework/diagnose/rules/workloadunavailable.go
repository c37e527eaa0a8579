package rules

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/forecast"
	"github.com/upgradecheck/upgradecheck/monitors/workloads"
)

var codeWorkloadUnavailable = Code{
	Name: "WorkloadUnavailable", Family: diagnose.WorkloadFamily, Depth: diagnose.Explains,
	Meaning: "a user's workload lost, or at a drain will lose, its last ready pod",
}

// workloadCause is one entry for each namespace, since a real cluster has hundreds of single replicas.
func workloadCause(v View, workload ref.Object) *Cause {
	return &Cause{
		Code: codeWorkloadUnavailable, Confidence: diagnose.Confirmed, Subject: workload, Group: workload.Namespace, Priority: diagnose.Last,
		Remedy: advice.Lines(facts.AddReplica(v, workload, "run at least two replicas, with a PDB of maxUnavailable: 1")),
	}
}

var workloadWouldGoDown = Rule{Explains: Kinds{symptom.WorkloadWouldGoDown}, Gives: []Code{codeWorkloadUnavailable}, Look: describeComingOutage}

func describeComingOutage(v View, s Symptom) []Finding {
	outage := diagnose.Cached(v, "coming outages", func() map[ref.Object]forecast.Outage {
		byWorkload := map[ref.Object]forecast.Outage{}
		for _, own := range v.Upgrade.Plan.Forecast.Outages {
			byWorkload[own.Workload] = own
		}
		return byWorkload
	})[s.Subject]
	cause := workloadCause(v, s.Subject)
	cause.Summary = fmt.Sprintf("%s %s will be down while %s drains", s.Subject.Kind, s.Subject, outage.Node)
	why := fmt.Sprintf("Its only ready pod is on %s.", outage.Node)
	switch {
	case s.Subject.Kind == kinds.VirtualMachineInstance.Kind:
		why = fmt.Sprintf("It runs on %s and does not migrate, so the drain shuts it down.", outage.Node)
		cause.Remedy = "make it migratable, with disks that are ReadWriteMany and evictionStrategy: LiveMigrate, or tell its users"
	case !outage.Together:
		why = fmt.Sprintf("No PDB keeps any of its %d pods, and in the forecast the last of them leaves with %s.", outage.Pods, outage.Node)
		cause.Confidence = diagnose.Likely
		cause.Remedy = advice.Lines(addBudget)
	case outage.Pods > 1:
		why = fmt.Sprintf("All its %d ready pods are on %s, and no PDB keeps one of them.", outage.Pods, outage.Node)
		cause.Remedy = advice.Lines(addBudget)
	}
	cause.Chain = []Link{v.Link(v.CLI.Run("-n %s get pods -o wide", s.Subject.Namespace), "the forecast", "%s", why)}
	return diagnose.Because(cause)
}

var addBudget = advice.Try("give it a PDB of maxUnavailable: 1, so that its pods move one at a time", "no downtime")

var workloadWentDown = Rule{Explains: Kinds{symptom.WorkloadDown}, Gives: []Code{codeWorkloadUnavailable}, Look: describeWorkloadOutage}

func describeWorkloadOutage(v View, s Symptom) []Finding {
	outage := facts.WorkloadOutage(v, s.Subject, s.From)
	cause := workloadCause(v, s.Subject)
	cause.Summary = fmt.Sprintf("%s %s had no ready pod for %s", s.Subject.Kind, s.Subject, words.Duration(outage.Length()))
	events := v.CLI.Events(s.Subject.Namespace)
	cause.Chain = []Link{v.Link(v.CLI.Get(s.Subject), "its status", "%s %s had no available pod for %s from %s.", s.Subject.Kind, s.Subject, words.Duration(outage.Length()), words.Clock(outage.From))}
	if !outage.Drained {
		cause.Confidence = diagnose.Likely
		cause.Missing = "why its pods went, since no drain took them: " + events
		return diagnose.Because(cause)
	}
	cause.Summary += ", from the drain of " + outage.Node
	cause.Chain = append(cause.Chain, v.Link(events, "the node was cordoned", "The drain of %s took its last ready pod, %s.", outage.Node, outage.Pod))
	if before := v.Workloads.Series(s.Subject.Namespace, s.Subject.WorkloadKey()).At(outage.From); before != nil && before.Wanted > 1 {
		cause.Remedy = advice.Lines(addBudget)
	}
	return diagnose.Because(cause)
}

var workloadStaysShort = Rule{Explains: Kinds{symptom.WorkloadShort}, Gives: []Code{codeWorkloadUnavailable}, Look: describeShortWorkload}

func describeShortWorkload(v View, s Symptom) []Finding {
	cause := workloadCause(v, s.Subject)
	cause.Confidence = diagnose.Likely
	cause.Summary = fmt.Sprintf("%s %s has not come back after the upgrade", s.Subject.Kind, s.Subject)
	cause.Missing = "why: " + v.CLI.Events(s.Subject.Namespace)
	cause.Remedy = advice.Lines(advice.Try(v.CLI.Events(s.Subject.Namespace), "put right what keeps its pods from being created"))
	finding := Finding{
		Links: []Link{v.Link(v.CLI.Get(s.Subject), "its status", "%s %s has been short of pods for %s.", s.Subject.Kind, s.Subject, v.Age(s.From))},
		Next:  []Symptom{podsNotCreated.Of(s.Subject)}, Victims: []ref.Object{s.Subject}, Cause: cause,
	}
	if pods := workloads.Awaited(v.Timeline, s.Subject, v.Now); len(pods) > 0 {
		state := facts.StateOf(v, pods[0])
		if verdict, unschedulable := facts.SchedulerVerdict(pods[0]); unschedulable {
			state.Brief = "its pod fits no node"
			state.Text = words.Excerpt(verdict)
		}
		cause.Summary += ": " + state.Brief
		cause.Chain = []Link{facts.UnreadyLink(v, pods[0], state)}
		cause.Missing = ""
		cause.Remedy = advice.Lines(advice.Try(state.Command, "put right what it shows"))
		finding.Next = []Symptom{podUnready.Of(ref.Pod(pods[0]))}
	}
	// A workload that only warns stays in its namespace's one entry.
	if !v.Upgrade.Guards(s.Subject.Namespace) {
		finding.Next = nil
	}
	return diagnose.Found(finding)
}
