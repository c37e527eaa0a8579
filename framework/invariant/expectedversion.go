package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

// versionIsReached holds when, after the upgrade command, every API server and kubelet is on the expected version.
var versionIsReached = check.Check{
	Name:    "[sig-cluster-lifecycle] API servers and kubelets reach the expected version",
	Labels:  []string{"completion", "version"},
	Applies: func(u *check.Upgrade) bool { return u.ExpectVersion != "" },
	Body:    checkExpectedVersion,
}

func checkExpectedVersion(t *check.T, u *check.Upgrade) {
	recorded := u.Timeline
	switch {
	case u.CutShort() != "":
		t.Inconclusive("the versions are not known, since %s", u.CutShort())
	case recorded.Ended == "" && !u.Over():
		t.Inconclusive("the versions are not known, since the upgrade goes on")
	case !recorded.Command.Succeeded():
		t.Skip("the upgrade command did not succeed")
	}
	after := timeline.Span{From: recorded.Command.Ended, To: recorded.End, Open: true}

	servers := versions.Servers(recorded, after.From)
	behind := versions.Behind(u.ExpectVersion, servers)
	serverBehind := symptom.VersionBehind.Of(ref.Backend(recording.KubeAPI)).During(after)
	t.Must(serverBehind).Expect(behind).To(BeEmpty(), "an API server is on %s, not %s", words.Excerpt(words.List(behind)), u.ExpectVersion)
	t.Assume().Expect(servers).NotTo(BeNil(), "no API server gave its version after the upgrade")

	if u.BlindAtEnd(kinds.Node, after) {
		t.Inconclusive("nodes could not be watched to the end")
	}
	for _, node := range versions.Laggards(recorded, u.ExpectVersion) {
		kubelet := node.Status.NodeInfo.KubeletVersion
		kubeletBehind := symptom.VersionBehind.Of(ref.Node(node.Name)).During(after)
		t.Must(kubeletBehind).Expect(versions.Behind(u.ExpectVersion, []string{kubelet})).To(BeEmpty(),
			"the kubelet of %s is on %s, not %s", node.Name, words.Excerpt(kubelet), u.ExpectVersion)
	}
	kubelets := len(timeline.At(recorded.End, recorded.Nodes.In("")))
	t.Passed("the API server and %s are on %s", words.Count(kubelets, "kubelet"), u.ExpectVersion)
}
