package invariant

import (
	"fmt"
	"slices"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
)

// containersKeepRunning holds when no container of the platform keeps exiting with an error, or is left in a crash loop.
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
		for _, loop := range u.Loops {
			t.Part(func(t *check.T) { checkLoop(t, u, loop) })
		}
	},
}

// checkLoop leaves a plain cluster to the check of its control plane.
func checkLoop(t *check.T, u *check.Upgrade, loop noise.Loop) {
	if u.Plain || !u.Window.Open {
		return
	}
	restarts := symptom.ContainerRestarts.Of(loop.Pod).With(loop.Container).During(loop.Span)
	what := fmt.Sprintf("container %s of pod %s has been in a crash loop for %s, with %s", loop.Container, loop.Pod, words.Duration(loop.Length()), words.Count(loop.Restarts, "restart"))
	t.Must(restarts).Expect(u.Outlasts(loop.Span)).To(BeFalse(), "%s, and is left so", what)
	t.Passed("%s", what)
	awaitEnd(t, u, "it still is")
}
