package rules

import (
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

var codeAPIUnavailable = Code{
	Name: "APIUnavailable", Family: diagnose.OtherFamily, Depth: diagnose.Explains,
	Meaning: "the API, or an aggregated API, did not answer",
}

// outageOfKubeAPI finds one that covers most of an aggregated API's, whose requests pass through it.
var outageOfKubeAPI = Rule{Explains: Kinds{symptom.Outage}, Look: findSharedOutage}

func findSharedOutage(v View, s Symptom) []Finding {
	endpoint := v.Header.Endpoint(s.Subject.Name)
	if endpoint.Role != recording.RoleAPI {
		return nil
	}
	for _, backend := range v.Upgrade.Backends {
		for _, outage := range backend.Outages {
			shared, overlaps := outage.Clip(v.Span)
			coversMost := overlaps && shared.Length()+endpoint.Interval() >= v.Span.Length()/2
			if backend.Name == recording.KubeAPI && coversMost {
				next := symptom.Outage.Of(ref.Backend(recording.KubeAPI)).During(outage.Span)
				return diagnose.Found(Finding{Next: []Symptom{next}, Victims: []ref.Object{s.Subject}})
			}
		}
	}
	return nil
}

var apiUnavailable = Rule{Explains: Kinds{symptom.Outage}, Gives: []Code{codeAPIUnavailable}, Look: describeAPIOutage}

func describeAPIOutage(v View, s Symptom) []Finding {
	backend := s.Subject.Name
	cause := &Cause{Code: codeAPIUnavailable, Subject: s.Subject, Summary: facts.OutageSummary(v, backend)}
	show := v.CLI.Run("get --raw %s", "/readyz?verbose")
	if backend == recording.KubeAPI {
		adviseOnKubeAPI(v, cause)
	} else {
		show = v.CLI.Run("get apiservices")
		cause.Missing = "why the aggregated server had no ready pod, or could not be reached from kube-apiserver: " + v.CLI.Run("get events -A --field-selector %s", "type=Warning")
		cause.Remedy = "check that its pods roll one at a time, and that the pod network works across the reboots of control-plane nodes"
	}
	probes := facts.ProbeLinks(v, backend, show)
	during := facts.DuringOutage(v, backend)
	cause.Confidence = facts.OutageConfidence(probes)
	cause.Summary += during.Clause()
	cause.Chain = slices.Concat(probes, facts.BackerLinks(v, backend), during.Links)
	return diagnose.Because(cause)
}

func adviseOnKubeAPI(v View, cause *Cause) {
	cause.Missing = "whether the servers, their load balancer or the runner's own network failed: " + v.CLI.Events(v.CLI.NamespaceOf(components.APIServer))
	cause.Remedy = "check that the API servers stop one at a time and gracefully, and that the load balancer follows /readyz"
	if v.SingleNode {
		cause.Remedy = "allow for it: a single node has one API server, which restarts at least twice in an upgrade"
	}
	if !v.Plain() {
		return
	}
	if v.Span.Open && v.Upgrade.APILost() {
		cause.Summary = fmt.Sprintf("kube-api has not answered for %s, since %s, and did not come back", words.Duration(v.Span.Length()), words.Clock(v.Span.From))
		cause.Priority = diagnose.First
	}
	if servers := components.Pods(v.Timeline, components.APIServer, v.Now); len(servers) == 1 {
		adviseOnOnlyServer(v, cause, servers[0].Spec.NodeName)
	}
}

func adviseOnOnlyServer(v View, cause *Cause, node string) {
	containers := words.Command("ssh %s sudo crictl ps -a", node)
	cause.Missing = "whether etcd, the only API server or the way to it failed, which the API itself cannot tell: " + containers
	if !v.Span.Open {
		cause.Remedy = advice.Lines(advice.Try(containers, "crictl logs then shows why etcd or kube-apiserver exited; no replacement of either accounts for this outage"))
		return
	}
	cause.Remedy = advice.Lines(
		advice.Try(containers, "crictl logs then shows why etcd or kube-apiserver exits; requests that hang point to etcd"),
		advice.Do(fmt.Sprintf("on %s, put right what that names in %s; the kubelet then restarts it", node, advice.Manifests)),
		advice.RestoreManifest,
	)
}
