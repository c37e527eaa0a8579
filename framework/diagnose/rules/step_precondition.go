package rules

import (
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// poolForbidsMinor follows the machine-config operator's refusal to the pool that it is about.
var poolForbidsMinor = Rule{Explains: Kinds{minorForbidden}, Look: findDegradedPools}

func findDegradedPools(v View, s Symptom) (findings []Finding) {
	if s.Subject.Name != "machine-config" {
		return nil
	}
	for _, pool := range timeline.At(v.Now, v.Pools.In("")) {
		if drain.Degraded(pool) {
			findings = append(findings, Finding{Next: []Symptom{symptom.PoolBehind.Of(ref.Pool(pool.Name))}, Ignore: []Code{diagnose.Unknown}})
		}
	}
	return findings
}

var laterRequestWasRefused = Rule{Explains: Kinds{symptom.LaterRequestRefused}, Look: describeLaterRequest}

func describeLaterRequest(v View, s Symptom) []Finding {
	return diagnose.Found(Finding{
		Links: []Link{v.Link(v.CLI.Get(s.Subject), "spec.desiredUpdate is not in status.desired", "%s was requested during the upgrade to %s.", words.Excerpt(s.Detail), v.Upgrade.To)},
		Next:  []Symptom{refused.Of(s.Subject)},
	})
}
