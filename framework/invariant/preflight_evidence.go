package invariant

import (
	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/monitors/forecast"
	"github.com/upgradecheck/upgradecheck/monitors/target"
)

func needForecast(t *check.T, u *check.Upgrade) {
	needMonitors(t, u, measure.ForecastMonitor)
	if u.Timeline.SingleNode {
		t.Skip("a single node is not drained")
	}
}

// needAllPods ends a check that has found nothing in only part of a cluster. The check of the PDBs says how to get the rest.
func needAllPods(t *check.T, u *check.Upgrade) {
	if len(u.LacksForDrains()) > 0 {
		t.Skip("not all the nodes, pods and PDBs were collected")
	}
}

// needTarget ends a check unless the cluster's version is known.
func needTarget(t *check.T, u *check.Upgrade) target.Measurement {
	needMonitors(t, u, measure.TargetMonitor)
	if u.Plan.Target.From.Name == "" {
		t.Skip("the cluster's version is not known")
	}
	return u.Plan.Target
}

// needOptional ends a check unless a kind is in the evidence that today's roles may not be allowed to read.
func needOptional(t *check.T, u *check.Upgrade, kind *kinds.Kind) {
	if recorded := u.Timeline; !recorded.Has(kind) {
		t.Skip("no %s is in the evidence; a dump gets them from: %s", kind.Kind, advice.For(recorded).Run("get %s -A -o yaml", kind.Resource))
	}
}

// forTarget fails a check over a target that was named. Over one that is only assumed it warns.
func forTarget(t *check.T, u *check.Upgrade, s symptom.Symptom) check.Assertions {
	if u.Plan.Target.Assumed {
		return t.Should(s.During(now(u)))
	}
	return t.Must(s.During(now(u)))
}

// asCertainAs fails a check over what will happen, and warns of what may.
func asCertainAs(t *check.T, certainty forecast.Certainty, s symptom.Symptom) check.Assertions {
	if certainty == forecast.Possible {
		return t.Should(s)
	}
	return t.Must(s)
}
