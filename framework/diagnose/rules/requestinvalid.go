package rules

import (
	"cmp"
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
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

var targetNotOffered = Rule{Explains: Kinds{symptom.TargetNotOffered}, Gives: []Code{codeRequestInvalid}, Look: describeUnofferedTarget}

func describeUnofferedTarget(v View, s Symptom) []Finding {
	cv := v.Version().At(v.Now)
	wanted := v.Upgrade.Plan.Targets[0]
	channel := words.Excerpt(cv.Spec.Channel)
	var offered []string
	for _, update := range cv.Status.AvailableUpdates {
		offered = append(offered, words.Excerpt(update.Version))
	}
	list := v.CLI.Run("adm upgrade")
	cause := &Cause{
		Code: codeRequestInvalid, Confidence: diagnose.Confirmed, Subject: s.Subject,
		Summary: fmt.Sprintf("%s is not on offer in channel %s, so a request for it would be invalid", wanted, channel),
		Chain:   []Link{v.Link(list, "status.availableUpdates", "From %s, the channel recommends %s.", words.Excerpt(cv.Status.Desired.Version), cmp.Or(words.List(offered), "no update"))},
		Remedy:  advice.Lines(advice.Try(list, "lists the updates on offer"), advice.Do("for another minor version, first switch to a channel of that version")),
	}
	if wanted == cv.Status.Desired.Version {
		cause.Summary = "the cluster is on " + wanted + " already"
	}
	return diagnose.Because(cause)
}
