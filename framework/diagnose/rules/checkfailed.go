package rules

import (
	"fmt"
	"regexp"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codeCheckFailed = Code{
	Name: "CheckFailed", Family: diagnose.OtherFamily, Depth: diagnose.Restates,
	Meaning: "a user's own check failed, and nothing deeper is known",
}

var checkFailed = Rule{Explains: Kinds{symptom.CheckFails}, Gives: []Code{codeCheckFailed}, Look: quoteFailedCheck}

func quoteFailedCheck(v View, s Symptom) []Finding {
	name := words.Excerpt(s.Subject.Name)
	message := words.Excerpt(s.Detail)
	rerun := words.Command("ginkgo --focus %s -- -recording recording.jsonl", regexp.QuoteMeta(name))
	return diagnose.Because(&Cause{
		Code: codeCheckFailed, Confidence: diagnose.Likely, Subject: ref.Object{Kind: s.Subject.Kind, Name: name},
		Summary: fmt.Sprintf("check %q failed: %s", name, message),
		Chain:   []Link{v.At(v.End).Link(rerun, "its assertion", "It says: %s", message)},
		Missing: "why; the check names no symptom for the diagnosis to follow",
		Remedy:  "act on the check's own message",
	})
}
