package run

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Select narrows some checks. A selection that leaves none for any of the upgrades is an error.
func Select(all check.Source, selection check.Selection, upgrades ...*measure.Upgrade) (check.Source, error) {
	selected, err := selection.Of(all)
	if err != nil {
		return nil, err
	}
	var unselected []check.Check
	for _, u := range upgrades {
		if len(selected.For(u)) > 0 {
			return selected, nil
		}
		unselected = append(unselected, all.For(u)...)
	}
	if len(selection.Focus)+len(selection.Skip) > 0 {
		return nil, fmt.Errorf("%s matches no spec; `upgradecheck list checks` has their names", selection)
	}
	return nil, fmt.Errorf("%s matches no spec; the labels are %s", selection, strings.Join(labelsOf(unselected), ", "))
}

func labelsOf(checks []check.Check) (labels []string) {
	for _, c := range checks {
		labels = append(labels, c.Labels...)
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// labelToken is one label of a Ginkgo label filter, or a regular expression between slashes.
var labelToken = regexp.MustCompile(`/[^/]*/|[^&|!,()/]+`)

// CheckSelection finds what is wrong with a selection before any cluster or file is read.
func CheckSelection(all check.Source, selection check.Selection) error {
	labels := labelsOf(invariant.Catalogue())
	for _, token := range labelToken.FindAllString(selection.LabelFilter, -1) {
		label := strings.ToLower(strings.TrimSpace(token))
		if label != "" && !strings.HasPrefix(label, "/") && !slices.Contains(labels, label) {
			return fmt.Errorf("--label-filter: no check has the label %q; %s The labels are %s", label, words.DidYouMean(label, labels), strings.Join(labels, ", "))
		}
	}
	if _, err := selection.Of(all); err != nil {
		return err
	}
	// The names of some checks are the cluster's, so whether --focus matches any is not known yet.
	_, err := Select(all, check.Selection{LabelFilter: selection.LabelFilter}, invariant.AnyUpgrade(invariant.Placeholders()))
	return err
}

// selectForCluster refuses a selection that can match nothing on this cluster, before hours are spent on it.
func selectForCluster(t *timeline.Timeline, o Options) (check.Source, error) {
	var names invariant.Names
	for _, series := range t.Operators.In("") {
		names.Operators = append(names.Operators, series.Name)
	}
	for name := range o.Config.Probe.URLs {
		names.URLs = append(names.URLs, string(name))
	}
	for _, spec := range o.Config.Faults {
		names.Faults = append(names.Faults, spec.Kind.Name)
	}
	for _, own := range o.Config.Checks {
		names.Custom = append(names.Custom, own.Name)
	}
	return Select(invariant.Upgrade, o.Selection, invariant.AnyUpgrade(names))
}
