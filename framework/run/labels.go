package run

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/test/conformance"
)

// labelToken is one label of a Ginkgo label filter, or a regular expression between slashes.
var labelToken = regexp.MustCompile(`/[^/]*/|[^&|!,()/]+`)

// CheckFilter refuses a label filter that selects none of a suite's checks, or that names a label which no check has.
func CheckFilter(suite conformance.Suite, filter string) error {
	if filter == "" {
		return nil
	}
	var labels []string
	for _, known := range []conformance.Suite{conformance.AnyUpgrade(), conformance.Preflight(invariant.Cluster{})} {
		specs, err := known.Specs("")
		if err != nil {
			return err
		}
		for _, spec := range specs {
			labels = append(labels, spec.Labels...)
		}
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	for _, token := range labelToken.FindAllString(filter, -1) {
		label := strings.ToLower(strings.TrimSpace(token))
		if label != "" && !strings.HasPrefix(label, "/") && !slices.Contains(labels, label) {
			return fmt.Errorf("--label-filter: no check has the label %q; %s The labels are %s", label, words.DidYouMean(label, labels), strings.Join(labels, ", "))
		}
	}
	_, err := suite.Specs(filter)
	return err
}
