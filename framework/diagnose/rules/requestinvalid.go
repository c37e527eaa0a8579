package rules

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
)

var codeRequestInvalid = Code{
	Name: "RequestInvalid", Family: diagnose.RequestFamily, Depth: diagnose.Explains,
	Meaning: "spec.desiredUpdate is invalid, or its version is not that of its image",
}

var requestInvalid = Rule{Explains: Kinds{refusalUnexplained}, Gives: []Code{codeRequestInvalid}, Look: findInvalidRequest}

func findInvalidRequest(v View, s Symptom) []Finding {
	refusal := facts.Refusal(v)
	if refusal.Type != "Invalid" && refusal.Reason != "VerifyPayloadVersion" {
		return nil
	}
	return diagnose.Because(&Cause{
		Code: codeRequestInvalid, Confidence: diagnose.Confirmed, Subject: s.Subject, Urgency: diagnose.AtOnce,
		Summary: fmt.Sprintf("spec.desiredUpdate is invalid, so the request for %s is never acted on", v.Upgrade.To),
		Remedy: advice.Lines(
			advice.Try(v.CLI.Run("adm upgrade"), "lists the updates on offer; request one of them, or an image by digest"),
			advice.Try(v.CLI.Run("adm upgrade --clear"), "withdraws the request; no risk"),
		),
	})
}
