package project

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// releasedResources are all that the roles of the first release can list and watch.
var releasedResources = []string{
	"clusterversions", "clusteroperators", "infrastructures", "machineconfigpools", "namespaces", "nodes", "pods", "events",
	"deployments", "daemonsets", "statefulsets", "poddisruptionbudgets", "leases", "validatingwebhookconfigurations", "mutatingwebhookconfigurations",
}

func TestNoNewKindIsRequired(t *testing.T) {
	for _, kind := range kinds.All() {
		if kind.Required && !slices.Contains(releasedResources, kind.Resource) {
			t.Errorf("%s is required, which locks out the roles that users have", kind.Kind)
		}
	}
}

func TestTheWatchRoleCoversExactlyTheTableOfKinds(t *testing.T) {
	var granted, recorded []string
	for _, rule := range watchRole(t).Rules {
		if !slices.Contains(rule.Verbs, "list") {
			continue
		}
		for _, resource := range rule.Resources {
			granted = append(granted, fmt.Sprint(resource, ".", rule.APIGroups[0], rule.Verbs))
		}
	}
	// One of the probes lists these.
	recorded = append(recorded, "imagestreams.image.openshift.io[list]")
	for _, kind := range kinds.All() {
		verbs := []string{"list", "watch"}
		if kind.ListedOnce {
			verbs = []string{"list"}
		}
		recorded = append(recorded, fmt.Sprint(kind.Resource, ".", kind.Group, verbs))
	}
	slices.Sort(granted)
	slices.Sort(recorded)
	if !slices.Equal(granted, recorded) {
		t.Errorf("ci/rbac/watch.yaml lets a run watch\n%v, and the table has\n%v", granted, recorded)
	}
}

func watchRole(t *testing.T) rbacv1.ClusterRole {
	t.Helper()
	text, err := os.ReadFile("../../ci/rbac/watch.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for document := range strings.SplitSeq(string(text), "\n---\n") {
		var role rbacv1.ClusterRole
		if err := yaml.Unmarshal([]byte(document), &role); err != nil {
			t.Fatal(err)
		}
		if role.Kind == "ClusterRole" && role.Name == "upgradecheck-watch" {
			return role
		}
	}
	t.Fatal("there is no ClusterRole upgradecheck-watch")
	return rbacv1.ClusterRole{}
}
