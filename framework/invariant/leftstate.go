package invariant

import (
	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// These are the steps that the checks of how a plain cluster is left share.

func isPlain(u *check.Upgrade) bool { return u.Plain }

// collectKubernetes is the command that saves all that is read of a plain cluster.
const collectKubernetes = "kubectl get nodes,pods,pdb,deploy,ds,sts,events,leases -A -o yaml"

// needLeftState ends a check while there is no such state to judge.
func needLeftState(t *check.T, u *check.Upgrade, kind *kinds.Kind) {
	needMonitors(t, u, "components")
	switch {
	case u.Commanded && u.Timeline.Ended == "" && !u.Concluded():
		t.Inconclusive("how the upgrade leaves the cluster is not known, since %s", u.CutShort())
	case u.APIAway():
		t.Inconclusive("how the upgrade leaves the cluster is not known, since the API does not answer")
	case u.BlindAtEnd(kind, u.Window):
		t.Inconclusive("%ss could not be watched to the end", kind.Kind)
	}
}

type troubleJudges map[components.Kind]func(*check.T, *check.Upgrade, components.Trouble)

// judgeTroubles has a part of the check judge each trouble that holds at the end. It is no pass while one may yet pass by itself.
func judgeTroubles(t *check.T, u *check.Upgrade, judges troubleJudges) {
	needWholeHop(t, u)
	var skipped []string
	for _, trouble := range u.Current() {
		judge := judges[trouble.Kind]
		if judge == nil {
			continue
		}
		result := t.Part(func(t *check.T) { judge(t, u, trouble) })
		if result.Outcome == check.Skip {
			skipped = append(skipped, result.Message)
		}
	}
	if len(skipped) > 0 {
		t.Skip("%s", skipped[0])
	}
	if u.Commanded && !u.Concluded() && u.CutShort() == "" {
		t.Skip("the run ended before the upgrade did")
	}
}

// mayYetPass ends the part for a trouble that has not had its time.
func mayYetPass(t *check.T, u *check.Upgrade, what string) {
	if !u.Commanded {
		t.Skip("%s, and may only be starting", what)
	}
	if u.Stalled || u.Timeline.Command.Stopped == recording.EndTimeout {
		t.Skip("%s, and the upgrade command had not finished", what)
	}
	t.Inconclusive("%s when the recording ended", what)
}
