package rules

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codePodNetworkDown = Code{
	Name: "PodNetworkDown", Family: diagnose.NodeFamily, Depth: diagnose.Explains,
	Meaning: "pods on some nodes cannot be reached, or get no network",
}

// podNetworkDown is asked by whatever has failed to reach something. The symptom's span begins when that did.
var podNetworkDown = Rule{Explains: Kinds{noAnswer}, Gives: []Code{codePodNetworkDown}, Look: findBrokenNetwork}

func findBrokenNetwork(v View, s Symptom) []Finding {
	if !messages.MayBeNetwork(s.Detail) {
		return nil
	}
	cause := byConnectivityChecks(v, s.From)
	if cause == nil {
		cause = byAggregatedAPIs(v, s.From)
	}
	if cause == nil {
		return nil
	}
	return diagnose.Found(Finding{Since: cause.Since, VictimSince: s.From.Add(checkInterval), Cause: cause})
}

// checkInterval is how much later than a victim a check may notice.
const checkInterval = 2 * time.Minute

// isOfThisUpgrade is false of what was broken long before both the upgrade and the victim.
func isOfThisUpgrade(v View, since, victimSince time.Time) bool {
	return since.After(timeline.Earliest(v.Upgrade.Accepted, victimSince.Add(-reactionTime)))
}

func byConnectivityChecks(v View, victimSince time.Time) *Cause {
	cause := brokenNetwork(v)
	var first facts.FailedCheck
	for _, failed := range facts.FailedChecks(v) {
		node := ref.Node(failed.Node)
		if !isOfThisUpgrade(v, failed.Since, victimSince) || slices.Contains(cause.Affected, node) {
			continue
		}
		cause.Affected = append(cause.Affected, node)
		if first.Node == "" || failed.Since.Before(first.Since) {
			first = failed
		}
	}
	if first.Node == "" {
		return nil
	}
	cause.Subject = ref.Node(first.Node)
	cause.Since = first.Since
	cause.Confidence = diagnose.Confirmed
	cause.Summary = fmt.Sprintf("pods on %s cannot be reached from other nodes", words.List(ref.Names(cause.Affected)))
	message := words.Excerpt(first.Message)
	cause.Chain = append([]Link{v.Link(v.CLI.Get(first.Ref), message, "The cluster's own connectivity checks have failed for %s, although the nodes are ready: %s", v.Age(first.Since), message)},
		pluginLinks(v, first.Node)...)
	return cause
}

// byAggregatedAPIs needs servers of two namespaces to be out of reach, since one alone may be at fault itself.
func byAggregatedAPIs(v View, victimSince time.Time) *Cause {
	cause := brokenNetwork(v)
	namespaces := map[string]bool{}
	for _, api := range facts.DownAPIs(v) {
		if !messages.NoConnection(api.Condition.Message) || !isOfThisUpgrade(v, api.Since(), victimSince) || namespaces[api.Spec.Service.Namespace] {
			continue
		}
		namespaces[api.Spec.Service.Namespace] = true
		cause.Affected = append(cause.Affected, api.Ref)
		cause.Since = timeline.Earliest(cause.Since, api.Since())
		cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(api.Ref), api.Describe(), "The API server cannot reach %s: %s", api.Name, api.Describe()))
	}
	if len(namespaces) < 2 {
		return nil
	}
	cause.Subject = cause.Affected[0]
	cause.Summary = "the API server cannot reach the pods of several unrelated aggregated APIs"
	cause.Missing = "which nodes are cut off: " + v.CLI.Run("-n openshift-network-diagnostics get podnetworkconnectivitychecks -o yaml")
	return cause
}

// podGetsNoNetwork explains a pod whose sandbox fails in the network plugin.
var podGetsNoNetwork = Rule{Explains: Kinds{podUnready}, Gives: []Code{codePodNetworkDown}, Look: findFailedSandbox}

func findFailedSandbox(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	since := facts.UnreadySince(v, pod)
	event := facts.Warning(v, s.Subject, since, "FailedCreatePodSandBox", "NetworkNotReady")
	if event == nil || pod.Status.Phase != corev1.PodPending || !messages.NetworkNotSetUp(event.Message) {
		return nil
	}
	node := pod.Spec.NodeName
	failure := facts.DescribeEvent(event)
	cause := brokenNetwork(v)
	cause.Subject = ref.Node(node)
	cause.Since = since
	cause.Confidence = diagnose.Confirmed
	cause.Summary = fmt.Sprintf("pods on %s get no network", node)
	cause.Chain = pluginLinks(v, node)
	finding := Finding{Links: []Link{v.Link(v.CLI.DescribePod(s.Subject), failure, "Pod %s on %s gets no network: %s", s.Subject, node, failure)}, Cause: cause}
	for _, plugin := range facts.FailingNetworkPods(v, node) {
		finding.Next = append(finding.Next, containersFail.Of(ref.Pod(plugin)))
	}
	return diagnose.Found(finding)
}

func brokenNetwork(v View) *Cause {
	return &Cause{
		Code: codePodNetworkDown, Confidence: diagnose.Likely, Group: "pod network", Urgency: diagnose.AfterPatience, Priority: diagnose.First,
		Remedy: advice.Lines(
			advice.Try(v.CLI.Run("get pods -A -o wide"), "read the logs of the network plugin's pods on those nodes"),
			advice.Do("check what the update changed beneath them: the MTU, the firewall for VXLAN or Geneve, and the NIC's checksum offload"),
		),
	}
}

func pluginLinks(v View, node string) (links []Link) {
	for _, pod := range facts.FailingNetworkPods(v, node) {
		links = append(links, facts.UnreadyLink(v, pod, facts.StateOf(v, pod)))
	}
	return links
}
