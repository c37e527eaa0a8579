package invariant

import (
	"cmp"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

// HaveCommandSucceed holds when the upgrade command exits with code 0.
func HaveCommandSucceed() Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		c := u.timeline.Command
		if c == nil {
			return result(Inconclusive, "the upgrade command was not started")
		}
		ran := timeline.Span{From: c.Started, To: timeline.Earliest(c.Ended, u.timeline.End), Open: !c.Succeeded()}
		took := words.Duration(ran.Length())
		var r Result
		switch {
		case c.Succeeded():
			r = result(Pass, "the upgrade command succeeded in %s", took)
		case c.Exited():
			r = result(Fail, "the upgrade command failed after %s: %s", took, c.Failure)
		case c.Stopped == recording.EndTimeout:
			r = result(Fail, "the upgrade command had not finished after %s, and was ended at --timeout", took)
		case u.Stalled:
			r = result(Fail, "the upgrade command had not finished after %s, and nothing has progressed for %s", took, words.Duration(u.Quiet.Length()))
		default:
			r = result(Inconclusive, "the upgrade command had not finished after %s; %s", took, cmp.Or(u.cutShort(), "the run ended first"))
		}
		return r.about(u.violation(Command, "", ran))
	}
}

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
