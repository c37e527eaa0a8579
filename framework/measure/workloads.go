package measure

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/workloads"
)

// Workloads is what became of the users' own.
type Workloads struct {
	Outages []workloads.Outage
	// Shortfalls are measured only once the upgrade has been carried out.
	Shortfalls []workloads.Shortfall
}

func measureWorkloads(u *Upgrade) {
	for _, outage := range workloads.Outages(u.Timeline, u.Window) {
		if u.judgesWorkloadsOf(outage.Workload.Namespace) {
			u.Workloads.Outages = append(u.Workloads.Outages, outage)
		}
	}
	if u.CarriedOut().IsZero() {
		return
	}
	for _, shortfall := range workloads.Shortfalls(u.Timeline, u.Window) {
		if u.judgesWorkloadsOf(shortfall.Workload.Namespace) {
			u.Workloads.Shortfalls = append(u.Workloads.Shortfalls, shortfall)
		}
	}
}

// CarriedOut is when the last node was done, or zero. For a plain cluster with no command of ours, that is the end of the evidence.
func (u *Upgrade) CarriedOut() time.Time {
	if u.Plain && !u.Commanded && u.Timeline.Ended != "" {
		return u.Timeline.End
	}
	return u.Finished
}

func (u *Upgrade) judgesWorkloadsOf(namespace string) bool {
	return u.Guards(namespace) || u.ofUsers(namespace)
}

// ofUsers leaves out the platform's namespaces, and those of our canaries and faults.
func (u *Upgrade) ofUsers(namespace string) bool {
	first := timeline.Of[corev1.Namespace](u.Timeline).Series("", namespace).AtOrFirst(time.Time{})
	isOurs := first != nil && first.Labels[recording.RunLabel] != ""
	return !timeline.Platform(namespace) && !isOurs
}

// Guards says whether the user has asked for a namespace's workloads to stay up.
func (u *Upgrade) Guards(namespace string) bool {
	named := u.Config.Workloads
	return slices.Contains(named, config.Namespace(namespace)) || (slices.Contains(named, config.AllNamespaces) && u.ofUsers(namespace))
}
