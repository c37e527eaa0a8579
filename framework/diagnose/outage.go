package diagnose

import (
	"fmt"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// outage says what the probes saw, and what the upgrade was doing at that moment.
func (s scene) outage(backend string, span timeline.Span) Cause {
	s.at = span.From
	cause := Cause{
		Code: APIUnavailable, Confidence: Likely, Subject: Ref{Kind: "Backend", Name: backend},
		Summary: fmt.Sprintf("%s did not answer for %s from %s", backend, words.Duration(span.Length()), words.Clock(span.From)),
		Missing: "whether the servers, their load balancer or the runner's own network failed: " + s.cli("-n openshift-kube-apiserver get events"),
		Remedy:  "check that the API servers stop one at a time and gracefully, and that the load balancer follows /readyz",
	}
	for _, b := range s.upgrade.Backends {
		for _, outage := range b.Outages {
			if _, overlaps := outage.Clip(span); overlaps && b.Name == backend {
				errors := words.Excerpt(strings.Join(outage.Errors, "; "))
				cause.Chain = append(cause.Chain, s.link(s.cli("get --raw %s", "/readyz?verbose"), errors,
					"Requests over %s connections failed for %s from %s: %s", b.Connection, words.Duration(outage.Length()), words.Clock(outage.From), errors))
				break
			}
		}
	}
	// One kind of connection alone can fail for reasons of its own.
	if len(cause.Chain) > 1 {
		cause.Confidence = Confirmed
	}

	// The API cannot report what began with its own outage, so the news may come after it.
	var working, updating []string
	for _, o := range s.upgrade.Operators {
		if _, overlaps := o.Work.Clip(span); overlaps && o.Started() {
			working = append(working, o.Name)
		}
	}
	for _, node := range s.upgrade.Nodes {
		if len(timeline.Within(span, node.Drains))+len(timeline.Within(span, node.Reboots))+len(timeline.Within(span, node.Lapses)) > 0 {
			updating = append(updating, node.Name)
		}
	}
	if len(working) > 0 {
		cause.Summary += ", during the update of " + words.List(working)
		cause.Chain = append(cause.Chain, s.link(s.cli("get clusteroperators"), s.headline(span.From), "At that moment the upgrade was updating %s.", words.List(working)))
	}
	if len(updating) > 0 {
		cause.Chain = append(cause.Chain, s.link(s.cli("get nodes"), "the nodes' drains and Ready conditions", "Draining or down at that moment: %s.", words.List(updating)))
	}
	return cause
}
