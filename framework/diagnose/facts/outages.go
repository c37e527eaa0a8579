package facts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// OutageContext says what the upgrade was doing during an outage of a backend.
type OutageContext struct {
	// Operators were at work.
	Operators []string
	Links     []diagnose.Link
}

// ProbeLinks has one link for each kind of connection that failed during the view's span. The command looks at the backend.
func ProbeLinks(v View, backend, command string) (links []diagnose.Link) {
	for _, b := range v.Upgrade.Backends {
		i := slices.IndexFunc(b.Outages, func(outage availability.Outage) bool { return overlaps(outage.Span, v.Span) })
		if b.Name != backend || i < 0 {
			continue
		}
		outage := b.Outages[i]
		failures := words.Excerpt(strings.Join(outage.Errors, "; "))
		links = append(links, v.Link(command, failures,
			"Requests over %s connections failed for %s from %s: %s", b.Connection, words.Duration(outage.Length()), words.Clock(outage.From), failures))
	}
	return links
}

func overlaps(a, b timeline.Span) bool {
	_, overlaps := a.Clip(b)
	return overlaps
}

// backers are the operators that answer for each discovered backend.
var backers = map[string][]string{
	"openshift-api":           {"openshift-apiserver"},
	"oauth-api":               {"authentication"},
	"ingress-to-console":      {"ingress", "console"},
	"ingress-to-oauth-server": {"ingress", "authentication"},
}

// Backs says whether an operator answers for a backend.
func Backs(operator, backend string) bool { return slices.Contains(backers[backend], operator) }

// BackerLinks has what the operators behind a backend complained of during the view's span.
func BackerLinks(v View, backend string) (links []diagnose.Link) {
	for _, o := range v.Upgrade.Operators {
		i := slices.IndexFunc(o.Unhealthy, func(episode operators.Episode) bool { return overlaps(episode.Span, v.Span) })
		if i >= 0 && Backs(o.Name, backend) {
			complaint := Describe(o.Unhealthy[i].Condition)
			links = append(links, v.Link(v.CLI.Get(ref.Operator(o.Name)), complaint, "Meanwhile operator %s reported %s", o.Name, complaint))
		}
	}
	return links
}

// DuringOutage looks at the whole of the view's span, since the API cannot report what began with its own outage.
func DuringOutage(v View, backend string) (during OutageContext) {
	for _, o := range v.Upgrade.Operators {
		if o.Started() && overlaps(o.Work, v.Span) {
			during.Operators = append(during.Operators, o.Name)
		}
	}
	var replaced, nodes []string
	for _, c := range v.Upgrade.Components {
		if !c.Step.From.IsZero() && overlaps(c.Step, v.Span) {
			replaced = append(replaced, c.Label())
		}
	}
	for _, node := range v.Upgrade.Nodes {
		if len(timeline.Within(v.Span, slices.Concat(node.Drains, node.Reboots, node.Lapses))) > 0 {
			nodes = append(nodes, node.Name)
		}
	}
	if len(during.Operators) > 0 {
		during.Links = append(during.Links, v.Link(v.CLI.Run("get clusteroperators"), v.Headline(), "At that moment the upgrade was updating %s.", words.List(during.Operators)))
	}
	if len(replaced) > 0 && backend == recording.KubeAPI {
		during.Links = append(during.Links, v.Link(v.CLI.Run("-n kube-system get pods"), "the components' versions", "At that moment the upgrade was replacing %s.", words.List(replaced)))
	}
	if len(nodes) > 0 {
		during.Links = append(during.Links, v.Link(v.CLI.Run("get nodes"), "the nodes' drains and Ready conditions", "Draining or down at that moment: %s.", words.List(nodes)))
	}
	return during
}

// Clause ends the summary of the outage's cause.
func (c OutageContext) Clause() string {
	if len(c.Operators) == 0 {
		return ""
	}
	return ", during the update of " + words.List(c.Operators)
}

// OutageConfidence is confirmed when both kinds of connection failed. One alone can fail for reasons of its own.
func OutageConfidence(probeLinks []diagnose.Link) diagnose.Confidence {
	if len(probeLinks) > 1 {
		return diagnose.Confirmed
	}
	return diagnose.Likely
}

// OutageSummary says for how long a backend did not answer.
func OutageSummary(v View, backend string) string {
	return fmt.Sprintf("%s did not answer for %s from %s", backend, words.Duration(v.Span.Length()), words.Clock(v.Span.From))
}
