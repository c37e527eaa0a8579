package rules

import (
	"encoding/json"
	"fmt"
	"net/netip"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

var codePodAddressMismatch = Code{
	Name: "PodAddressMismatch", Family: diagnose.NodeFamily, Depth: diagnose.Explains,
	Meaning: "a pod's address is not the one that the network was programmed for",
}

var podAddressMismatch = Rule{Explains: Kinds{podUnready}, Gives: []Code{codePodAddressMismatch}, Look: findAddressMismatch}

func findAddressMismatch(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	own, err := netip.ParseAddr(pod.Status.PodIP)
	if err != nil || pod.Spec.HostNetwork {
		return nil
	}
	var programmed netip.Addr
	for _, address := range programmedAddresses(pod) {
		if address == own {
			return nil
		}
		if address.Is4() == own.Is4() {
			programmed = address
		}
	}
	if !programmed.IsValid() {
		return nil
	}
	return diagnose.Because(&Cause{
		Code: codePodAddressMismatch, Confidence: diagnose.Confirmed, Subject: s.Subject, Since: facts.UnreadySince(v, pod), Urgency: diagnose.AtOnce,
		Owner: facts.WorkloadOf(pod), Group: "network",
		Summary: fmt.Sprintf("pod %s is unreachable", s.Subject),
		Chain: []Link{
			facts.UnreadyLink(v, pod, facts.StateOf(v, pod)),
			v.Link(v.CLI.Get(s.Subject), "status.podIP and the annotation "+kinds.PodNetworks, "Its status.podIP is %s, but OVN programmed %s.", own, programmed),
		},
		Remedy: advice.Lines(facts.DeleteRemedy(v, pod, "it serves no traffic now, and its replacement gets a new address; leave any PDB alone")),
	})
}

// programmedAddresses reads OVN's annotation. Multus's repeats the pod's own, wrong, address.
func programmedAddresses(pod *corev1.Pod) (addresses []netip.Addr) {
	var networks struct {
		Default struct {
			Address   string   `json:"ip_address"`
			Addresses []string `json:"ip_addresses"`
		} `json:"default"`
	}
	if json.Unmarshal([]byte(pod.Annotations[kinds.PodNetworks]), &networks) != nil {
		return nil
	}
	for _, text := range append(networks.Default.Addresses, networks.Default.Address) {
		if prefix, err := netip.ParsePrefix(text); err == nil {
			addresses = append(addresses, prefix.Addr())
		}
	}
	return addresses
}
