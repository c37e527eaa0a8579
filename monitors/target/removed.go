package target

import (
	"slices"
	"strings"

	apiserverv1 "github.com/openshift/api/apiserver/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// RemovedAPI is one that was called lately, and that a target no longer serves.
type RemovedAPI struct {
	// Name is as in "flowschemas.v1beta3.flowcontrol.apiserver.k8s.io".
	Name string
	// Release is the Kubernetes version that removes it.
	Release string
	// Callers is empty if none is known. They may then be only those that call every API.
	Callers []Caller
	// FromMetric is set if one API server's metric shows it, and no APIRequestCount.
	FromMetric bool
}

// Caller is a client of an API.
type Caller struct{ User, Agent string }

// String has the user, and then its program.
func (c Caller) String() string { return words.Excerpt(c.User + " (" + c.Agent + ")") }

// callsEverything is true of the controllers that list every API that there is, and of those that the upgrade itself replaces.
func (c Caller) callsEverything() bool {
	program, _, _ := strings.Cut(c.Agent, "/")
	account := strings.TrimPrefix(c.User, "system:serviceaccount:kube-system:")
	return slices.Contains([]string{"kube-controller-manager", "cluster-policy-controller", "cluster-version-operator"}, program) ||
		slices.Contains([]string{"system:kube-controller-manager", "generic-garbage-collector", "namespace-controller", "resourcequota-controller"}, account)
}

func removedAPIs(t *timeline.Timeline, m Measurement) (removed []RemovedAPI) {
	for _, count := range timeline.At(t.End, timeline.Of[apiserverv1.APIRequestCount](t).In("")) {
		release := Parse(count.Status.RemovedInRelease)
		if release.Kubernetes <= m.From.Kubernetes || release.Kubernetes > m.Last().Kubernetes {
			continue
		}
		api := RemovedAPI{Name: count.Name, Release: release.Name, FromMetric: count.Annotations[kinds.FromMetric] != ""}
		anyNamed := false
		for _, node := range count.Status.CurrentHour.ByNode {
			for _, user := range node.ByUser {
				anyNamed = true
				if caller := (Caller{user.UserName, user.UserAgent}); !caller.callsEverything() {
					api.Callers = append(api.Callers, caller)
				}
			}
		}
		if len(api.Callers) > 0 || (!anyNamed && count.Status.RequestCount > 0) {
			removed = append(removed, api)
		}
	}
	return removed
}
