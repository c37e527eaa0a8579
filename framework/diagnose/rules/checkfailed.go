package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/workloads"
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

var customCheckFailed = Rule{Explains: Kinds{symptom.CustomCheckFails}, Gives: []Code{codeCheckFailed}, Look: describeCustomCheck}

func describeCustomCheck(v View, s Symptom) []Finding {
	checks := v.Upgrade.Config.Checks
	own := checks[slices.IndexFunc(checks, func(c config.Check) bool { return c.Name == s.Subject.Name })]
	outcome := v.Upgrade.Custom(own).Longest().Outcome
	why := words.Excerpt(outcome.Why)
	cause := &Cause{
		Code: codeCheckFailed, Confidence: diagnose.Likely, Subject: s.Subject,
		Summary: fmt.Sprintf("check %q failed: %s", own.Name, why),
		Missing: "why; only the check's own outcomes are recorded",
		Remedy:  "act on the check's own message",
	}
	if own.When == config.Always {
		start := v
		start.Span.To = v.Span.From
		cause.Chain = facts.DuringOutage(start, "").Links
	}
	if own.When == config.Before {
		cause.Since = v.Start
	}
	link := v.At(outcome.At).Link(commandFor(v, own), cmp.Or(outcome.Output, why), "Check %q did not hold at %s: %s", own.Name, words.Clock(outcome.At), why)
	finding := Finding{Links: []Link{link}, Cause: cause, Victims: []ref.Object{s.Subject}, Inferred: true}
	// A pod that cannot run is deeper, if the check is about its workload.
	workload := ref.Object{Kind: own.Object.Kind, Namespace: own.Object.Namespace, Name: own.Object.Name}
	for _, pod := range workloads.Awaited(v.Timeline, workload, v.Now) {
		if v.Lasted(facts.UnreadySince(v, pod)) {
			finding.Next = append(finding.Next, podUnready.Of(ref.Pod(pod)))
		}
	}
	return diagnose.Found(finding)
}

func commandFor(v View, own config.Check) string {
	switch {
	case own.FailWhen != "":
		return words.Command("promtool query instant PROMETHEUS %s", own.FailWhen)
	case own.Run != "":
		return `grep '"type":"OUTCOME"' recording.jsonl`
	case own.Object.Kind == "Secret":
		return v.CLI.Run("get secrets -A")
	case own.Object.Name == "":
		return v.CLI.Run("get %s -A -l %s -o yaml", strings.ToLower(own.Object.Kind), own.Object.Selector)
	}
	return v.CLI.Get(ref.Object{Kind: own.Object.Kind, Namespace: own.Object.Namespace, Name: own.Object.Name})
}
