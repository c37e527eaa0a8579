package run

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/quarantine"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// CheckNames finds a budget or an exception that would do nothing, because its operator or its backend is misspelt.
// One config may serve many clusters, so any of OpenShift's own operators is right, whether or not this cluster has it.
func CheckNames(t *timeline.Timeline, c config.Config) error {
	operatorNames := operators.Known()
	for _, series := range t.Operators.In("") {
		operatorNames = append(operatorNames, series.Name)
	}
	named := slices.Sorted(maps.Keys(c.Budgets.Operators))
	for _, exception := range c.Exceptions {
		named = append(named, exception.Operator)
	}
	if err := checkNames("operator", named, operatorNames, t.Watched() && t.HasAll(kinds.ClusterOperator)); err != nil {
		return err
	}

	if err := cmp.Or(checkNamespaces(t, c.Workloads), quarantine.CheckCodes(c.Quarantine)); err != nil {
		return err
	}

	backends := []string{recording.KubeAPI}
	for _, endpoint := range slices.Concat(recording.Discovered(), recording.InCluster()) {
		backends = append(backends, endpoint.Name)
	}
	for name := range c.Probe.URLs {
		backends = append(backends, string(name))
	}
	return checkNames("backend", slices.Sorted(maps.Keys(c.Budgets.Backends)), backends, t.Watched())
}

// checkNamespaces keeps a misspelt or uncollected one from passing for a namespace whose workloads all stayed up.
func checkNamespaces(t *timeline.Timeline, named []config.Namespace) error {
	known := t.Workloads.Namespaces()
	for _, name := range named {
		if name != config.AllNamespaces && !slices.Contains(known, string(name)) {
			return fmt.Errorf("--workloads names the namespace %q, and no workload was found in it; %s", name, words.DidYouMean(string(name), known))
		}
	}
	return nil
}

// checkNames refuses a name that is near a right one and, if all the right ones are known, any other too.
func checkNames(what string, named, right []string, complete bool) error {
	for _, name := range named {
		_, near := words.Nearest(name, right)
		if !slices.Contains(right, name) && (near || complete) {
			return fmt.Errorf("the config names the %s %q, and there is none; %s", what, name, words.DidYouMean(name, right))
		}
	}
	return nil
}
