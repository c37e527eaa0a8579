package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// outage says what the probes saw, and what the upgrade was doing at that moment.
func (s scene) outage(backend string, span timeline.Span) Cause {
	s.at = span.From
	if shared, ok := s.sharedWithKubeAPI(backend, span); ok {
		cause := s.outage(recording.KubeAPI, shared)
		cause.Victims = []Ref{{Kind: "Backend", Name: backend}}
		return cause
	}
	cause := Cause{
		Code: APIUnavailable, Confidence: Likely, Subject: Ref{Kind: "Backend", Name: backend},
		Summary: fmt.Sprintf("%s did not answer for %s from %s", backend, words.Duration(span.Length()), words.Clock(span.From)),
		Missing: "whether the servers, their load balancer or the runner's own network failed: " + s.cli("-n openshift-kube-apiserver get events"),
		Remedy:  "check that the API servers stop one at a time and gracefully, and that the load balancer follows /readyz",
	}
	check := s.describeBackend(&cause, span)
	for _, b := range s.upgrade.Backends {
		for _, outage := range b.Outages {
			if _, overlaps := outage.Clip(span); overlaps && b.Name == backend {
				errors := words.Excerpt(strings.Join(outage.Errors, "; "))
				cause.Chain = append(cause.Chain, s.link(check, errors,
					"Requests over %s connections failed for %s from %s: %s", b.Connection, words.Duration(outage.Length()), words.Clock(outage.From), errors))
				break
			}
		}
	}
	// One kind of connection alone can fail for reasons of its own.
	if len(cause.Chain) > 1 {
		cause.Confidence = Confirmed
	}

	cause.Chain = append(cause.Chain, s.backersUnhealthy(backend, span)...)
	router := Ref{"Deployment", "openshift-ingress", "router-default"}
	if w := s.t.Workloads.Series(router.Namespace, "Deployment/"+router.Name).At(span.From.Add(span.Length() / 2)); cause.group == "routes" && w != nil && w.Available == 0 {
		cause.Summary, cause.Missing = cause.Summary+", while no router was ready", ""
		cause.Chain = append(cause.Chain, s.link(s.get(router), "availableReplicas 0", "Deployment %s had no available pod.", router))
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
	if upgrading := s.componentSteps(span); len(upgrading) > 0 && backend == recording.KubeAPI {
		cause.Chain = append(cause.Chain, s.link(s.cli("-n kube-system get pods"), "the components' versions", "At that moment the upgrade was replacing %s.", words.List(upgrading)))
	}
	if len(updating) > 0 {
		cause.Chain = append(cause.Chain, s.link(s.cli("get nodes"), "the nodes' drains and Ready conditions", "Draining or down at that moment: %s.", words.List(updating)))
	}
	return cause
}

// sharedWithKubeAPI finds an outage of kube-api that covers most of an aggregated API's, whose requests pass through it.
func (s scene) sharedWithKubeAPI(backend string, span timeline.Span) (timeline.Span, bool) {
	endpoint := s.t.Header.Endpoint(backend)
	for _, b := range s.upgrade.Backends {
		for _, outage := range b.Outages {
			shared, overlaps := outage.Clip(span)
			if overlaps && endpoint.Role == recording.RoleAPI && b.Name == recording.KubeAPI && shared.Length()+endpoint.Interval() >= span.Length()/2 {
				return outage.Span, true
			}
		}
	}
	return timeline.Span{}, false
}

// describeBackend words a cause for what kind of backend it is about, and returns the command that looks at that.
func (s scene) describeBackend(cause *Cause, outage timeline.Span) (check string) {
	switch s.t.Header.Endpoint(cause.Subject.Name).Role {
	case recording.RoleAPI:
		cause.Missing = "why the aggregated server had no ready pod, or could not be reached from kube-apiserver: " + s.cli("get events -A --field-selector %s", "type=Warning")
		cause.Remedy = "check that its pods roll one at a time, and that the pod network works across the reboots of control-plane nodes"
		return s.cli("get apiservices")
	case recording.RoleRoute, recording.RoleURL:
		cause.Code, cause.Missing = EndpointUnavailable, "whether its pods, the router, the load balancer or the runner's own network failed; --control-url tells the last apart"
		if s.t.Header.Endpoint(cause.Subject.Name).Role == recording.RoleRoute {
			cause.group = "routes"
		}
		cause.Remedy = "check that its pods and the routers have spare replicas on other nodes and stop gracefully, and that the load balancer follows the routers' readiness"
		if s.t.Plain() {
			cause.Missing = "whether its pods, its Service, a load balancer or the runner's own network failed; --control-url tells the last apart"
			cause.Remedy = "check that its pods have spare replicas on other nodes, with a PDB, and that they stop gracefully"
		}
		return s.cli("get events -A --field-selector %s", "type=Warning")
	}
	if s.t.Plain() {
		s.describePlainAPI(cause, outage)
	}
	if s.t.SingleNode {
		cause.Remedy = "allow for it: a single node has one API server, which restarts at least twice in an upgrade"
	}
	return s.cli("get --raw %s", "/readyz?verbose")
}

// backers are the operators that answer for each discovered backend.
var backers = map[string][]string{
	"openshift-api": {"openshift-apiserver"}, "oauth-api": {"authentication"},
	"ingress-to-console": {"ingress", "console"}, "ingress-to-oauth-server": {"ingress", "authentication"},
}

func (s scene) backersUnhealthy(backend string, span timeline.Span) (links []Link) {
	for _, o := range s.upgrade.Operators {
		for _, episode := range o.Unhealthy {
			if _, overlaps := episode.Clip(span); overlaps && slices.Contains(backers[backend], o.Name) {
				links = append(links, s.link(s.get(operatorRef(o.Name)), describe(episode.Condition), "Meanwhile operator %s reported %s", o.Name, describe(episode.Condition)))
				break
			}
		}
	}
	return links
}
