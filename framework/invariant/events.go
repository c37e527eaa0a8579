package invariant

import (
	"fmt"
	"path"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
)

// eventsDoNotRepeat holds when no event about the platform happens over and over.
var eventsDoNotRepeat = check.Check{
	Name:   "[sig-arch] events should not repeat pathologically",
	Labels: []string{"events"},
	Body: func(t *check.T, u *check.Upgrade) {
		repetitions{
			all:     u.Repeats,
			symptom: symptom.EventRepeats,
			limit:   u.Config.Budgets.EventRepeats,
			kind:    kinds.Event,
			healthy: "no event about the platform kept repeating",
			describe: func(r noise.Repetition) (string, bool) {
				changes := u.Timeline.Events.Series(r.Subject.Namespace, r.Subject.Name).Changes
				latest := changes[len(changes)-1]
				about := latest.Object.InvolvedObject
				goesOn := u.Window.To.Sub(latest.Time) < u.Config.Patience.Duration
				return fmt.Sprintf("event %s about %s %s happened", words.Excerpt(latest.Object.Reason), about.Kind, path.Join(about.Namespace, about.Name)), goesOn
			},
		}.check(t, u)
	},
}
