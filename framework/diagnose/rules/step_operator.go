package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// operatorReports quotes the operator. The rules for what it asks may take the operator's existence for granted.
var operatorReports = Rule{Explains: Kinds{symptom.OperatorBehind, symptom.OperatorUnsettled}, Look: describeOperator}

func describeOperator(v View, s Symptom) []Finding {
	o := facts.OperatorNamed(v, s.Subject.Name)
	if o == nil {
		return nil
	}
	next := operatorHeldUp
	if s.Kind == symptom.OperatorUnsettled {
		next = operatorUnwell
	}
	return diagnose.Found(Finding{Links: []Link{operatorLink(v, o)}, Next: []Symptom{next.Of(o.Ref)}, Victims: []ref.Object{o.Ref}})
}

func operatorLink(v View, o *facts.Operator) Link {
	show := v.CLI.Get(o.Ref)
	switch {
	case len(o.Complaints) > 0:
		complaint := facts.Describe(o.Complaints[0])
		return v.Link(show, complaint, "Operator %s is %s", o.Name, complaint)
	case o.Behind() && o.Measured.Started():
		return v.Link(show, "status.versions has "+o.Version(),
			"The upgrade has waited %s for operator %s, which reports %s.", words.Duration(o.Measured.Work.Length()), o.Name, o.Version())
	case o.Behind():
		return v.Link(show, "status.versions has "+o.Version(), "Operator %s reports %s.", o.Name, o.Version())
	}
	progressing := facts.Describe(o.Progressing())
	return v.Link(show, progressing, "Operator %s is %s", o.Name, progressing)
}

var operatorDuringOutage = Rule{Explains: operatorTrouble, Look: findCoveringOutage}

func findCoveringOutage(v View, s Symptom) []Finding {
	for _, backend := range v.Upgrade.Backends {
		// Every operator needs the APIs. Few need a route, and none needs a user's URL.
		if !backend.Role.OfAPI() && !facts.Backs(s.Subject.Name, backend.Name) {
			continue
		}
		for _, outage := range backend.Outages {
			shared, overlaps := outage.Clip(v.Span)
			if overlaps && shared.Length() > v.Span.Length()/2 {
				return diagnose.Ask(symptom.Outage.Of(ref.Backend(backend.Name)).During(outage.Span))
			}
		}
	}
	return nil
}

// operatorNamesNodes follows a complaint to the unready nodes that it names.
var operatorNamesNodes = Rule{Explains: operatorTrouble, Look: findNamedNodes}

func findNamedNodes(v View, s Symptom) (findings []Finding) {
	o := facts.OperatorNamed(v, s.Subject.Name)
	if len(o.Complaints) == 0 {
		return nil
	}
	down := facts.DownMasters(v)
	for _, name := range unreadyNodesIn(v, o.Messages()) {
		finding := Finding{Next: []Symptom{symptom.NodeUnready.Of(ref.Node(name))}}
		// A node that went down after the complaint began has to have lasted.
		if i := slices.IndexFunc(down, func(m facts.DownMaster) bool { return m.Name == name }); i >= 0 && down[i].Since.After(o.ComplainedSince().Add(time.Minute)) {
			finding.Since = down[i].Since
		}
		findings = append(findings, finding)
	}
	return findings
}

// operatorLacksMaster explains an operator that keeps a replica on each master, and has waited to say that it misses one.
var operatorLacksMaster = Rule{Explains: operatorTrouble, Look: findMissedMasters}

func findMissedMasters(v View, s Symptom) (findings []Finding) {
	o := facts.OperatorNamed(v, s.Subject.Name)
	if len(o.Complaints) == 0 || !messages.LacksMasterReplica(o.Messages()) {
		return nil
	}
	for _, master := range facts.DownMasters(v) {
		findings = append(findings, Finding{Since: master.Since, VictimSince: o.ComplainedSince(), Next: []Symptom{symptom.NodeUnready.Of(ref.Node(master.Name))}, Inferred: true})
	}
	return findings
}

var operatorGetsNoAnswer = Rule{Explains: operatorTrouble, Look: askAboutNetwork}

func askAboutNetwork(v View, s Symptom) []Finding {
	o := facts.OperatorNamed(v, s.Subject.Name)
	if len(o.Complaints) == 0 {
		return nil
	}
	return diagnose.Ask(noAnswer.Of(s.Subject).With(o.Messages()).During(timeline.Span{From: o.ComplainedSince(), To: v.Now, Open: true}))
}

// unreadyNodesIn takes the message's word only if nodes were not collected.
func unreadyNodesIn(v View, message string) (names []string) {
	if !v.Has(kinds.Node) {
		return messages.UnreadyNodes(message)
	}
	for _, name := range messages.Names(message) {
		if node := facts.Node(v, name); node != nil && timeline.NodeUnready(node) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var operatorLacksControllers = Rule{Explains: operatorTrouble, Look: findUnrolledWorkload}

func findUnrolledWorkload(v View, s Symptom) []Finding {
	for _, workload := range facts.OperatorNamed(v, s.Subject.Name).Workloads() {
		if !workload.At(v.Now).RolledOut() {
			return diagnose.Ask(controllersIdle.Of(ref.Workload(workload.Namespace, workload.Name)))
		}
	}
	return nil
}

// operatorWaitsForPools explains the machine-config operator, which waits for its required pools and for any that is Degraded.
var operatorWaitsForPools = Rule{Explains: operatorTrouble, Look: findAwaitedPools}

func findAwaitedPools(v View, s Symptom) (findings []Finding) {
	if s.Subject.Name != "machine-config" {
		return nil
	}
	o := facts.OperatorNamed(v, s.Subject.Name)
	if len(o.Complaints) > 0 && !messages.AboutPools(o.Messages()) {
		return nil // it has failed before it got to them
	}
	nothingCollected := !v.Has(kinds.MachineConfigPool) && !v.Has(kinds.Node)
	// A control-plane node that another operator says is down is what it would wait for.
	if down := facts.DownMasters(v); nothingCollected && len(down) > 0 && o.Behind() && o.Measured.Started() {
		return diagnose.Found(Finding{Since: down[0].Since, Next: []Symptom{symptom.NodeUnready.Of(ref.Node(down[0].Name))}})
	}
	// Until the upgrade has stalled, a pool in which nothing is wrong is only at work.
	var ignore []Code
	if !v.Upgrade.Stalled {
		ignore = []Code{diagnose.Unknown}
	}
	for _, pool := range timeline.At(v.Now, v.Pools.In("")) {
		if drain.Degraded(pool) || (drain.Required(pool) && drain.Behind(pool)) {
			findings = append(findings, Finding{Next: []Symptom{symptom.PoolBehind.Of(ref.Pool(pool.Name))}, Ignore: ignore})
		}
	}
	return findings
}

var operatorLacksPods = Rule{Explains: operatorTrouble, Look: findShortWorkloads}

func findShortWorkloads(v View, s Symptom) (findings []Finding) {
	for _, workload := range facts.OperatorNamed(v, s.Subject.Name).Workloads() {
		since := workload.Since(v.Now, func(w *timeline.Workload) bool { return !w.RolledOut() })
		if !since.IsZero() {
			findings = append(findings, Finding{Since: since, Next: []Symptom{podsNotCreated.Of(ref.Workload(workload.Namespace, workload.Name))}})
		}
	}
	return findings
}

var operatorQuotesRefusal = Rule{Explains: operatorTrouble, Look: askAboutQuotedRefusal}

func askAboutQuotedRefusal(v View, s Symptom) []Finding {
	return diagnose.Ask(writeRefused.Of(s.Subject).With(facts.OperatorNamed(v, s.Subject.Name).Messages()))
}

// operatorNeverReached keeps an operator from being blamed for work that it was never given.
var operatorNeverReached = Rule{Explains: operatorTrouble, Look: findUnreachedOperator}

func findUnreachedOperator(v View, s Symptom) []Finding {
	o := facts.OperatorNamed(v, s.Subject.Name)
	if !o.Behind() || o.GotRelease() {
		return nil
	}
	return diagnose.Ask(releaseNotApplied.Of(ref.Version()))
}

var operatorUnexplained = Rule{Explains: operatorTrouble, Look: describeUnexplainedOperator}

func describeUnexplainedOperator(v View, s Symptom) []Finding {
	o := facts.OperatorNamed(v, s.Subject.Name)
	summary := fmt.Sprintf("operator %s is not at rest, and nothing shows why", o.Name)
	if o.Behind() {
		summary = fmt.Sprintf("operator %s does not finish, and nothing shows why", o.Name)
	}
	unknown := v.Unknown(o.Ref, summary, strings.TrimSpace(o.UncollectedWorkloads()+"\n"+o.Inspect()))
	unknown.Logs = diagnose.LogsOf(o.OwnPods()...)
	unknown.Chain = o.LastLogLine()
	return diagnose.Because(unknown)
}
