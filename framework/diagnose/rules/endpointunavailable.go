package rules

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

var codeEndpointUnavailable = Code{
	Name: "EndpointUnavailable", Family: diagnose.OtherFamily, Depth: diagnose.Explains,
	Meaning: "a route, a probed URL, or a Service that every node probes did not answer",
}

var endpointUnavailable = Rule{Explains: Kinds{symptom.Outage}, Gives: []Code{codeEndpointUnavailable}, Look: describeEndpointOutage}

func describeEndpointOutage(v View, s Symptom) []Finding {
	backend := s.Subject.Name
	role := v.Header.Endpoint(backend).Role
	if role != recording.RoleRoute && role != recording.RoleURL {
		return nil
	}
	probes := facts.ProbeLinks(v, backend, v.CLI.Run("get events -A --field-selector %s", "type=Warning"))
	cause := &Cause{
		Code: codeEndpointUnavailable, Confidence: facts.OutageConfidence(probes), Subject: s.Subject,
		Summary: facts.OutageSummary(v, backend),
		Chain:   slices.Concat(probes, facts.BackerLinks(v, backend)),
		Missing: "whether its pods, the router, the load balancer or the runner's own network failed; --control-url tells the last apart",
		Remedy:  "check that its pods and the routers have spare replicas on other nodes and stop gracefully, and that the load balancer follows the routers' readiness",
	}
	if v.Plain() {
		cause.Missing = "whether its pods, its Service, a load balancer or the runner's own network failed; --control-url tells the last apart"
		cause.Remedy = "check that its pods have spare replicas on other nodes, with a PDB, and that they stop gracefully"
	}
	if role == recording.RoleRoute {
		cause.Group = "routes"
		addDownRouter(v, cause)
	}
	during := facts.DuringOutage(v, backend)
	cause.Summary += during.Clause()
	cause.Chain = append(cause.Chain, during.Links...)
	return diagnose.Because(cause)
}

func addDownRouter(v View, cause *Cause) {
	router := ref.Workload("openshift-ingress", "Deployment/router-default")
	halfway := v.Span.From.Add(v.Span.Length() / 2)
	workload := v.Workloads.Series(router.Namespace, router.WorkloadKey()).At(halfway)
	if workload == nil || workload.Available > 0 {
		return
	}
	cause.Summary += ", while no router was ready"
	cause.Missing = ""
	cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(router), "availableReplicas 0", "Deployment %s had no available pod.", router))
}
