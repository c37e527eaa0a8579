package diagnose

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// describePlainAPI words an outage of kube-api for a plain cluster.
func (s scene) describePlainAPI(cause *Cause, outage timeline.Span) {
	cause.Missing = "whether the servers, their load balancer or the runner's own network failed: " + s.cli("-n %s get events", components.Namespace)
	if outage.Open && s.upgrade.APILost() {
		cause.Summary = fmt.Sprintf("kube-api has not answered for %s, since %s, and did not come back", words.Duration(outage.Length()), words.Clock(outage.From))
		cause.priority = firstPriority
	}
	servers := components.Pods(s.t, components.APIServer, outage.From)
	if len(servers) != 1 {
		return
	}
	node := servers[0].Spec.NodeName
	containers := words.Command("ssh %s sudo crictl ps -a", node)
	cause.Missing = "whether etcd, the only API server or the way to it failed, which the API itself cannot tell: " + containers
	cause.Remedy = containers + "   (crictl logs then shows why etcd or kube-apiserver exited; no replacement of either accounts for this outage)"
	if outage.Open {
		cause.Remedy = steps(containers+"   (crictl logs then shows why etcd or kube-apiserver exits; requests that hang point to etcd)",
			fmt.Sprintf("on %s, put right what that names in %s; the kubelet then restarts it", node, manifests),
			restoreManifest)
	}
}

// componentSteps names the components that were being upgraded during an outage.
func (s scene) componentSteps(outage timeline.Span) (labels []string) {
	for _, c := range s.upgrade.Components {
		if _, overlaps := c.Step.Clip(outage); overlaps && !c.Step.From.IsZero() {
			labels = append(labels, c.Label())
		}
	}
	return labels
}
