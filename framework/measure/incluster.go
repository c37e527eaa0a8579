package measure

import (
	"cmp"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
)

func measureInCluster(u *Upgrade) {
	u.Backends = append(u.Backends, u.WorstNodes(u.Window)...)
}

// WorstNodes has, for each backend inside the cluster, what the node that suffered most saw of it.
// An application feels the outages of its own node, so those of different nodes are not added up.
func (u *Upgrade) WorstNodes(window timeline.Span) (worst []availability.Backend) {
	if u.Timeline.Header == nil {
		return nil
	}
	for _, e := range u.Timeline.Header.Endpoints {
		if e.Role == recording.RoleInCluster && e.Absent == "" {
			worst = append(worst, u.worstNode(e, window))
		}
	}
	return worst
}

func (u *Upgrade) worstNode(e recording.Endpoint, window timeline.Span) availability.Backend {
	all := availability.FromNodes(u.Timeline, e, window)
	if len(all) == 0 {
		return availability.Unprobed(e)[0]
	}
	charged := func(b availability.Backend) time.Duration {
		return u.LessFaults(symptom.Outage.Of(ref.Backend(b.Name)), u.SortOutages(b).Charged...)
	}
	worst := slices.MaxFunc(all, func(a, b availability.Backend) int {
		return cmp.Or(cmp.Compare(charged(a), charged(b)), cmp.Compare(a.Down, b.Down), cmp.Compare(a.Samples, b.Samples))
	})
	// The node that has suffered most may have recovered, while another has not.
	goingOn := func(b availability.Backend) time.Duration {
		if u.Timeline.Nodes.Series("", b.Node).At(window.To) == nil {
			return 0
		}
		return b.Ongoing().Length()
	}
	longest := slices.MaxFunc(all, func(a, b availability.Backend) int { return cmp.Compare(goingOn(a), goingOn(b)) })
	if goingOn(longest) > goingOn(worst) {
		worst.StillCutOff = &longest
	}
	// A hole in any node's samples could hide a worse outage.
	blindest := slices.MaxFunc(all, func(a, b availability.Backend) int { return cmp.Compare(a.Unseen, b.Unseen) })
	if blindest.Unseen > 0 {
		worst.Unseen = blindest.Unseen
		worst.Unusable = "the poller on " + blindest.Node + " gave none"
	}
	return worst
}
