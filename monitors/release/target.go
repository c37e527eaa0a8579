package release

import (
	"fmt"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
)

// Refusal says why the cluster-version operator would refuse one of some hops from its release, or is "".
func Refusal(cv *configv1.ClusterVersion, targets ...string) string {
	from := cv.Status.Desired.Version
	before := previous(cv)
	for _, target := range targets {
		if why := refusalOfHop(before, from, target); why != "" {
			return why
		}
		before = from
		from = target
	}
	return ""
}

// refusalOfHop follows the preconditions ClusterVersionRollback and ClusterVersionGiantHop.
func refusalOfHop(before, current, target string) string {
	from, fromErr := semver.Parse(current)
	to, toErr := semver.Parse(target)
	switch {
	case fromErr != nil || toErr != nil:
		return ""
	case to.LT(from) && (!SameMinor(current, target) || target != before):
		return fmt.Sprintf("%s is older than %s, and the only way back is to the version just before, within a minor version", to, from)
	case to.Major == from.Major && to.Minor > from.Minor+1:
		return fmt.Sprintf("%s skips a minor version from %s; upgrade to %d.%d first", to, from, from.Major, from.Minor+1)
	}
	return ""
}

// SameMinor is false unless both are versions.
func SameMinor(a, b string) bool {
	first, firstErr := semver.Parse(a)
	second, secondErr := semver.Parse(b)
	if firstErr != nil || secondErr != nil {
		return false
	}
	return first.Major == second.Major && first.Minor == second.Minor
}

func previous(cv *configv1.ClusterVersion) string {
	for _, entry := range cv.Status.History {
		if entry.Version != cv.Status.Desired.Version {
			return entry.Version
		}
	}
	return ""
}
