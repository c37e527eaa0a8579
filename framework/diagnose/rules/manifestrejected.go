package rules

import (
	"fmt"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/release"
)

var codeManifestRejected = Code{
	Name: "ManifestRejected", Family: diagnose.RequestFamily, Depth: diagnose.Explains,
	Meaning: "the API server rejects a manifest of the release",
}

var manifestRejected = Rule{Explains: Kinds{releaseNotApplied}, Gives: []Code{codeManifestRejected}, Look: findRejectedManifest}

func findRejectedManifest(v View, s Symptom) []Finding {
	failing, since := facts.CVOFailing(v)
	manifest, named := messages.RejectedManifest(failing.Message)
	if since.IsZero() || !release.AboutManifest(failing) {
		return nil
	}
	cause := &Cause{
		Code: codeManifestRejected, Confidence: diagnose.Confirmed, Subject: s.Subject, Since: since, Urgency: diagnose.AfterPatience,
		Summary: "the API server rejects a manifest of the release",
		Missing: "the API server's own words: " + v.CLI.CVOLog(),
		Remedy:  "find the rejection in that log, and remove what causes it (an admission policy, a hand edit of the object); it is retried by itself",
		Logs:    facts.CVOLogs(v),
	}
	if failing.Reason == "UpdatePayloadClusterDown" || failing.Reason == "UpdatePayloadFailed" {
		cause.Confidence = diagnose.Likely // it may not have reached the API server
	}
	if named {
		cause.Subject = ref.Object(manifest)
		cause.Summary = fmt.Sprintf("the release's %s %s cannot be applied (%s)", manifest.Kind, cause.Subject, failing.Reason)
	}
	// The condition has only the kind of the error, and the log has the error itself.
	answer := serversAnswer(v, manifest)
	if answer != "" {
		cause.Summary += ": " + answer
		cause.Chain = []Link{v.Link(v.CLI.CVOLog(), answer, "The API server answers: %s", answer)}
		cause.Missing = ""
		cause.Remedy = "remove what that answer names (an admission policy, a hand edit of the object); the manifest is retried within four minutes"
	}
	logged := answer + facts.LogLine(v, facts.CVOPods(v), "", func(line string) bool { return messages.FailedWebhook(line) != "" })
	rejection := writeRefused.Of(cause.Subject).With(failing.Message + logged).During(timeline.Span{From: since, To: v.Now, Open: true})
	return diagnose.Found(Finding{
		// Failing=True flashes for milliseconds in healthy upgrades.
		Since: since,
		Links: []Link{v.Link(v.CLI.Get(s.Subject), facts.Describe(failing),
			"For %s the cluster-version operator has been unable to apply a manifest: %s", v.Age(since), facts.Describe(failing))},
		Next:  []Symptom{rejection},
		Cause: cause,
	})
}

// serversAnswer is the latest in the cluster-version operator's log for a manifest, or "".
func serversAnswer(v View, manifest messages.Manifest) (answer string) {
	wanted := facts.CVOLogs(v)
	for _, log := range v.Logs {
		if !wanted.Include(v.Timeline, log) {
			continue
		}
		for line := range strings.Lines(log.Text) {
			if about, said, found := messages.ApplyError(line); found && about == manifest {
				answer = said
			}
		}
	}
	return words.Excerpt(answer)
}
