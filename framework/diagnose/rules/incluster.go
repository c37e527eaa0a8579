package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// outageInCluster tells some nodes that were cut off from a backend that was down for all.
var outageInCluster = Rule{Explains: Kinds{symptom.Outage}, Gives: []Code{codePodNetworkDown, codeEndpointUnavailable}, Look: describeOutageInCluster}

var inClusterTargets = map[string]string{
	recording.InClusterAPI: "the API's Service", recording.InClusterDNS: "the cluster's DNS", recording.InClusterPods: "pods on other nodes",
}

// allHeardAfter is when the samples of healthy nodes cover most of an outage. They are recorded a minute at a time.
const allHeardAfter = 3 * time.Minute

func describeOutageInCluster(v View, s Symptom) []Finding {
	backend := s.Subject.Name
	if v.Header.Endpoint(backend).Role != recording.RoleInCluster {
		return nil
	}
	cutOff, served := facts.NodesInOutage(v, backend)
	if len(cutOff) == 0 {
		return nil
	}
	what := fmt.Sprintf("could not reach %s for %s from %s", inClusterTargets[backend], words.Duration(v.Span.Length()), words.Clock(v.Span.From))
	var cause *Cause
	switch {
	case len(served) > 0:
		cause = nodesCutOff(v, cutOff, what+", while those on other nodes could")
	case 2*len(cutOff) <= len(v.NodeProbes[backend]):
		cause = nodesCutOff(v, cutOff, what)
		cause.Missing = "whether other nodes were cut off too, since their pollers gave no samples then"
	default:
		cause = everyNodeCutOff(v, backend, what)
	}
	if unheard := len(cutOff)+len(served) < len(v.NodeProbes[backend]); unheard && v.Span.Open && v.Span.Length() < allHeardAfter {
		cause.Urgency = diagnose.NotYet
	}
	seen := v.Link(`grep '"backend":"`+backend+`"' recording.jsonl`, "the pollers' samples",
		"It failed from %d of %s: %s.", len(cutOff), words.Count(len(cutOff)+len(served), "node"), words.List(cutOff))
	cause.Chain = slices.Concat(facts.ProbeLinks(v, backend, v.CLI.Run("get pods -A -o wide")), []Link{seen}, cause.Chain)
	finding := Finding{Cause: cause, Victims: []ref.Object{s.Subject}}
	if outside, found := facts.OutageCovering(v, recording.KubeAPI); found && backend == recording.InClusterAPI {
		finding.Next = []Symptom{symptom.Outage.Of(ref.Backend(recording.KubeAPI)).During(outside)}
	}
	return diagnose.Found(finding)
}

func nodesCutOff(v View, nodes []string, what string) *Cause {
	node := ref.Node(nodes[0])
	cause := &Cause{
		Code: codePodNetworkDown, Confidence: diagnose.Likely, Subject: node,
		Summary: fmt.Sprintf("pods on %s %s", words.List(nodes), what),
		Chain:   facts.NetworkChanges(v, node.Name),
		Remedy: advice.Lines(
			advice.Try(v.CLI.Run("get pods -A -o wide --field-selector %s", "spec.nodeName="+node.Name), "read the logs of kube-proxy and of the network plugin there"),
			advice.Do("check the node's firewall, and whatever else writes its nftables or iptables rules"),
		),
	}
	for _, other := range nodes[1:] {
		cause.Affected = append(cause.Affected, ref.Node(other))
	}
	if len(cause.Chain) == 0 {
		cause.Missing = "what changed on the node, since it did not reboot and none of its network's pods restarted: " + words.Command("ssh %s journalctl", node.Name)
	}
	return cause
}

func everyNodeCutOff(v View, backend, what string) *Cause {
	during := facts.DuringOutage(v, backend)
	cause := &Cause{
		Code: codeEndpointUnavailable, Confidence: diagnose.Likely, Subject: ref.Backend(backend),
		Summary: "pods on every node " + what + during.Clause(), Chain: during.Links,
		Missing: "whether its servers, its Service or the pod network failed: " + v.CLI.Run("get events -A --field-selector %s", "type=Warning"),
		Remedy:  "check that kube-proxy and the network plugin roll one node at a time, and that the Service kept its endpoints",
	}
	switch backend {
	case recording.InClusterPods:
		cause.Code = codePodNetworkDown
	case recording.InClusterDNS:
		cause.Remedy = "check that the DNS servers have spare replicas on other nodes, with a PDB, and that they stop gracefully"
		if link, found := facts.NoDNSServer(v); found {
			cause.Summary += ", while no DNS server was ready"
			cause.Chain = slices.Insert(cause.Chain, 0, link)
			cause.Missing = ""
		}
	}
	return cause
}
