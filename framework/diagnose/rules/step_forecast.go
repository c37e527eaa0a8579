package rules

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/monitors/forecast"
)

// drainWouldWait hands a block of the forecast to the rules for its reason.
var drainWouldWait = Rule{Explains: Kinds{symptom.DrainWouldBlock}, Look: askAboutBlock}

func askAboutBlock(v View, s Symptom) []Finding {
	block := v.Upgrade.Plan.Forecast.BlockOf(s.Detail, s.Subject)
	next := podHeld.Of(s.Subject)
	switch block.Reason {
	case forecast.NoRoom:
		next = peerWouldNotFit.Of(s.Subject).With(block.Node)
	case forecast.PeerLost:
		next = peerWouldNotReturn.Of(s.Subject).With(block.Node)
	case forecast.Terminating:
		next = podTerminating.Of(s.Subject)
	}
	consequence := ", which would block the drain of " + block.Node
	if block.Certainty == forecast.Possible {
		consequence = ", which may block the drain of " + block.Node
	}
	link := v.Link(facts.HowToSeePod(v, s.Subject), "the forecast", "In the forecast, its PDB does not let pod %s leave %s.", s.Subject, block.Node)
	unknown := v.Unknown(s.Subject, fmt.Sprintf("pod %s cannot be evicted%s", s.Subject, consequence), "why its PDB's status and its pods disagree", link)
	unknown.Affected = []ref.Object{ref.Node(block.Node)}
	return diagnose.Found(Finding{
		Next: []Symptom{next}, Inferred: block.Certainty != forecast.Certain,
		Consequence: consequence, Affected: unknown.Affected, Cause: unknown,
	})
}
