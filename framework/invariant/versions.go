package invariant

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

// ReachVersion holds when, after the upgrade command, every API server and kubelet is on the expected version.
func ReachVersion() Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		t := u.timeline
		switch {
		case u.cutShort() != "" || (t.Ended == "" && !u.Over()):
			return result(Inconclusive, "the versions are not known, since %s", cmp.Or(u.cutShort(), "the upgrade goes on"))
		case !t.Command.Succeeded():
			return result(Skip, "the upgrade command did not succeed")
		}
		var results []Result
		after := timeline.Span{From: t.Command.Ended, To: t.End, Open: true}
		servers := versions.Servers(t, after.From)
		if behind := versions.Behind(u.ExpectVersion, servers); len(behind) > 0 {
			results = append(results, result(Fail, "an API server is on %s, not %s", words.Excerpt(words.List(behind)), u.ExpectVersion).about(u.violation(Version, "", after)))
		} else if servers == nil {
			results = append(results, result(Inconclusive, "no API server gave its version after the upgrade"))
		}
		if slices.ContainsFunc(t.Gaps("Node", after), func(gap timeline.Span) bool { return gap.Open }) {
			return worst(append(results, result(Inconclusive, "nodes could not be watched to the end")), Result{})
		}
		for _, node := range versions.Laggards(t, u.ExpectVersion) {
			r := result(Fail, "the kubelet of %s is on %s, not %s", node.Name, words.Excerpt(node.Status.NodeInfo.KubeletVersion), u.ExpectVersion)
			results = append(results, r.about(u.violation(Version, node.Name, after)))
		}
		return worst(results, result(Pass, "the API server and %s are on %s", words.Count(len(timeline.At(t.End, t.Nodes.In(""))), "kubelet"), u.ExpectVersion))
	}
}

// StayWithinSkew holds when, in the end, no component is further from another than Kubernetes supports.
func StayWithinSkew() Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		t := u.timeline
		if r, ok := u.awaitsEnd("Node"); ok {
			return r
		}
		instances := components.Instances(t)
		if len(instances) == 0 {
			return result(Skip, "no component's version is known")
		}
		var results []Result
		for _, skew := range components.Skews(instances) {
			now := timeline.Span{From: t.End, To: t.End, Open: true}
			results = append(results, result(Fail, "%s", DescribeSkew(skew)).about(u.violation(Skew, skew.Label(), now)))
		}
		return u.throughout(worst(results, result(Pass, "the versions of %s are supported together", words.Count(len(instances), "component"))))
	}
}

// DescribeSkew says which two components are how far apart.
func DescribeSkew(s components.Skew) string {
	own := fmt.Sprintf("%s (%s)", s.Label(), words.Excerpt(s.Version))
	other := fmt.Sprintf("%s (%s)", s.Other.Label(), words.Excerpt(s.Other.Version))
	if s.Behind() < 0 {
		return fmt.Sprintf("%s is newer than %s, which is never supported", own, other)
	}
	return fmt.Sprintf("%s is %s behind %s, and the limit is %d", own, words.Count(s.Behind(), "minor"), other, s.Limit)
}

// ChangeAVersion warns when no server and no kubelet changed its version. It never fails.
func ChangeAVersion() Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := u.unwatchable("Node"); ok {
			return r
		}
		if r, ok := u.needs("components"); ok {
			return r
		}
		changed := 0
		for _, c := range u.Components {
			if c.Changed() {
				changed++
			}
		}
		switch {
		case components.KubernetesChanged(u.Components) && changed == 0:
			return result(Pass, "nodes on a new version joined")
		case components.KubernetesChanged(u.Components):
			return result(Pass, "the version of %s changed", words.Count(changed, "component"))
		case u.Commanded && !u.timeline.Command.Succeeded():
			return result(Skip, "no version changed, and the upgrade command did not succeed")
		}
		return u.throughout(result(Warn, "no server and no kubelet changed its version"))
	}
}
