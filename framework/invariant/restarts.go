package invariant

import (
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
)

// containersKeepRunning holds when no container of the platform keeps exiting with an error.
var containersKeepRunning = check.Check{
	Name:   "[sig-architecture] platform containers should not restart excessively",
	Labels: []string{"restarts"},
	Body: func(t *check.T, u *check.Upgrade) {
		repetitions{
			all:     u.Restarts,
			symptom: symptom.ContainerRestarts,
			limit:   u.Config.Budgets.Restarts,
			kind:    kinds.Pod,
			healthy: "no platform container kept exiting",
			describe: func(r noise.Repetition) (string, bool) {
				pod := u.Timeline.Pods.Series(r.Subject.Namespace, r.Subject.Name).At(u.Window.To)
				goesOn := pod != nil && slices.ContainsFunc(timeline.Containers(pod), noise.Looping)
				return fmt.Sprintf("container %s of pod %s exited with an error", r.Container, r.Subject), goesOn
			},
		}.check(t, u)
	},
}
