package rules

import (
	"cmp"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

var codeCommandFailed = Code{
	Name: "CommandFailed", Family: diagnose.OtherFamily, Depth: diagnose.Restates,
	Meaning: "the upgrade command failed or hung, and its own output is as deep as the evidence goes",
}

// commandFailed explains an upgrade command by what it was left waiting for, or else in its own words.
var commandFailed = Rule{Explains: Kinds{symptom.CommandFails}, Gives: []Code{codeCommandFailed}, Look: describeCommand}

func describeCommand(v View, s Symptom) []Finding {
	how := "did not finish"
	label := "Its last line is"
	said := words.Excerpt(messages.LastLine(v.Command.Tail))
	if v.Command.Exited() {
		how = "failed with " + v.Command.Failure
		label = "It says"
		said = words.Excerpt(messages.CommandError(v.Command.Tail))
	}
	cause := &Cause{
		Code: codeCommandFailed, Confidence: diagnose.Likely, Subject: s.Subject,
		Summary: "the upgrade command " + how,
		Missing: "why; no drain, node or pod is seen to have held it up, so only its output can say",
		Remedy:  "read upgrade-command.log in the artifact folder, put right what it names, and go on from the first node that is not done",
	}
	if said != "" {
		cause.Summary += ": " + said
	}
	addServerReplacement(v, cause)
	return diagnose.Found(Finding{
		Links: []Link{v.Link(advice.CommandLog, cmp.Or(said, "it printed nothing"), "The upgrade command %s. %s: %s", how, label, cmp.Or(said, "(nothing)"))},
		Next:  []Symptom{commandHeldUp.Of(s.Subject).With(said)},
		Cause: cause,
	})
}

// addServerReplacement says so if the command failed while the only API server was being replaced.
func addServerReplacement(v View, cause *Cause) {
	for _, interruption := range v.Upgrade.Interruptions {
		if len(interruption.Replaced) == 0 || !interruption.Contains(v.Command.Ended) {
			continue
		}
		cause.Chain = append(cause.Chain, v.Link(v.CLI.Run("-n %s get pods", components.Namespace), "the probes, and the static pods' replacements",
			"At that moment the only API server was away, for %s from %s, while %s.", words.Duration(interruption.Length()), words.Clock(interruption.From), interruption.Reason()))
		cause.Missing = ""
		cause.Remedy = "if it needed the API, run it again, and have it wait until the control plane's pods are back before its next step"
	}
}
