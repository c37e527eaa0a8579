package measure

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

func limitsOf(t *timeline.Timeline, c config.Config, target string) config.Limits {
	nodes := timeline.At(t.End, t.Nodes.In(""))
	hasWorker := slices.ContainsFunc(nodes, func(node *corev1.Node) bool { return !timeline.ControlPlane(node) })
	return c.LimitsFor(config.Cluster{
		Plain: t.Plain(), Platform: t.Platform, Topology: t.Topology, Target: target,
		Compact: len(nodes) > 0 && !hasWorker, Nodes: len(nodes),
	})
}

const (
	// silenceLag is how long a node has been down before it reads unready.
	silenceLag = time.Minute
	// recoveryLag is how long after a master's update its operators may take to say that all is well.
	recoveryLag = 2 * time.Minute
)

// measureMasterUpdates takes each from when the master went down, since its drain should harm nothing.
// It leaves out an update that has overrun.
func measureMasterUpdates(u *Upgrade) {
	round := u.Limits.PoolRound().Fail.Duration
	for _, node := range u.Nodes {
		for _, update := range node.MasterUpdates {
			reboots := timeline.Within(update, node.Reboots)
			if update.Length() >= round || timeline.Total(reboots) >= config.OpenShift().MasterReboot.Duration {
				continue
			}
			excused := update
			if len(reboots) > 0 {
				excused.From = reboots[0].From.Add(-silenceLag)
			}
			// A snapshot does not show a reboot that has ended.
			if len(reboots) > 0 || u.Estimated {
				u.masterUpdates = append(u.masterUpdates, excused)
			}
		}
	}
}

// OutsideMasterUpdates shortens each spell that began while a master was down for its update to the part that outlasted it.
func (u *Upgrade) OutsideMasterUpdates(spells []timeline.Span) (outside []timeline.Span) {
	for _, spell := range spells {
		excusedUntil := time.Time{}
		for _, update := range u.masterUpdates {
			if update.Contains(spell.From) {
				excusedUntil = timeline.Latest(excusedUntil, update.To.Add(recoveryLag))
			}
		}
		if spell.To.After(excusedUntil) {
			spell.From = timeline.Latest(spell.From, excusedUntil)
			outside = append(outside, spell)
		}
	}
	return outside
}

// Outlasts says whether something that is still wrong has had all the time to heal that the end of an upgrade gives it.
func (u *Upgrade) Outlasts(trouble timeline.Span) bool {
	settle := u.Config.Budgets.Settle.Duration
	if !trouble.Open || trouble.Length() < settle {
		return false
	}
	if u.Finished.IsZero() {
		return u.Stalled
	}
	return u.Timeline.Ended == recording.EndFinished || u.Window.To.Sub(u.Finished) >= settle
}

// AtRest says whether the upgrade is over and had settled, so that whatever is wrong now is new or has no other check.
func (u *Upgrade) AtRest() bool {
	return u.Window.Open && !u.Finished.IsZero() && !u.Settling.Open && !u.Plain
}
