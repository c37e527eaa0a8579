// Package target measures a cluster against the versions that it is about to be upgraded to.
package target

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// Measurement is all that depends on the target.
type Measurement struct {
	// From is the cluster's version. Its Name is "" if that is not known, and the rest is then empty.
	From Version
	// Hops are the targets, in order. If none was named, it has the next minor version, and Assumed is set.
	Hops    []Version
	Assumed bool

	Offer       Offer
	RemovedAPIs []RemovedAPI
	AddOns      []AddOn
	Skews       []Skew
}

// Version is one of OpenShift or of Kubernetes.
type Version struct {
	Name string
	// Kubernetes is the minor version of the Kubernetes in it.
	Kubernetes int
}

// kubernetesIn has, for each major version, the Kubernetes minor of its minor 0. Major version 1 is Kubernetes itself.
var kubernetesIn = map[uint]int{1: 0, 4: 13, 5: 36}

// Parse gives the zero value for a name that is no version of either.
func Parse(name string) Version {
	parsed, err := version.ParseGeneric(name)
	if err != nil {
		return Version{}
	}
	first, known := kubernetesIn[parsed.Major()]
	if !known {
		return Version{}
	}
	return Version{Name: name, Kubernetes: first + int(parsed.Minor())}
}

// OfKubernetes tells a version of Kubernetes from one of OpenShift.
func OfKubernetes(name string) bool { return strings.HasPrefix(strings.TrimPrefix(name, "v"), "1.") }

// Last is where the hops end.
func (m Measurement) Last() Version { return m.Hops[len(m.Hops)-1] }

// Measure takes the cluster as it is at the end of a timeline.
func Measure(t *timeline.Timeline, targets []string) Measurement {
	m := Measurement{From: current(t)}
	for _, name := range targets {
		if hop := Parse(name); hop.Name != "" {
			m.Hops = append(m.Hops, hop)
		}
	}
	if m.From.Name == "" || len(m.Hops) < len(targets) {
		return Measurement{}
	}
	if len(targets) == 0 {
		m.Assumed = true
		m.Hops = []Version{{Name: "the next minor version", Kubernetes: m.From.Kubernetes + 1}}
	} else if cv := t.Version().At(t.End); cv != nil {
		m.Offer = offerOf(cv, targets[0])
	}
	m.RemovedAPIs = removedAPIs(t, m)
	m.AddOns = incompatibleAddOns(t, m)
	m.Skews = skews(t, m)
	return m
}

// current is, on a plain cluster, the version of the oldest API server or else of the newest kubelet.
func current(t *timeline.Timeline) (found Version) {
	if cv := t.Version().At(t.End); cv != nil {
		return Parse(cv.Status.Desired.Version)
	}
	if !t.Plain() {
		return Version{}
	}
	var kubelet Version
	for _, instance := range components.Instances(t) {
		own := Parse(instance.Version)
		switch {
		case instance.Component == components.APIServer && (found.Name == "" || own.Kubernetes < found.Kubernetes):
			found = own
		case instance.Component == components.Kubelet && own.Kubernetes > kubelet.Kubernetes:
			kubelet = own
		}
	}
	return cmp.Or(found, kubelet)
}
