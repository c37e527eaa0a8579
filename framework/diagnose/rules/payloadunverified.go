package rules

import (
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

var codePayloadUnverified = Code{
	Name: "PayloadUnverified", Family: diagnose.RequestFamily, Depth: diagnose.Explains,
	Meaning: "the release's signature could not be verified",
}

var payloadUnverified = Rule{Explains: Kinds{refusalUnexplained}, Gives: []Code{codePayloadUnverified}, Look: findUnverifiedPayload}

func findUnverifiedPayload(v View, s Symptom) []Finding {
	refusal := facts.Refusal(v)
	unverified := refusal.Reason == "ImageVerificationFailed" || (refusal.Reason == "RetrievePayload" && messages.Unverified(refusal.Message))
	if !unverified {
		return nil
	}
	return diagnose.Because(&Cause{
		Code: codePayloadUnverified, Confidence: diagnose.Confirmed, Subject: s.Subject, Urgency: diagnose.AtOnce,
		Summary: "the release's signature cannot be verified, so the request is refused",
		Remedy: advice.Lines(
			advice.Do("check the digest, and that the cluster can reach its signature store or has the signature in a ConfigMap; it retries by itself"),
			advice.Try("request it again with --force", "risk: runs an unverified image with full privileges, and skips every precondition"),
		),
	})
}
