package rules

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// upgradeOutOfTime takes an upgrade that still moves, but is past its limit, for a slow one.
var upgradeOutOfTime = Rule{Explains: Kinds{symptom.UpgradeUnfinished}, Look: findTimeOut}

func findTimeOut(v View, s Symptom) []Finding {
	u := v.Upgrade
	pastLimit := u.Window.To.Sub(u.Accepted) >= v.Limits().Completion.Fail.Duration
	aboutWholeHop := v.Span.From.Equal(u.Accepted) && !u.Joined()
	if !pastLimit || !aboutWholeHop || u.Stalled {
		return nil
	}
	return diagnose.Ask(symptom.UpgradeSlow.Of(s.Subject))
}

var upgradeWaits = Rule{Explains: Kinds{symptom.UpgradeUnfinished}, Look: findAwaited}

func findAwaited(v View, s Symptom) []Finding {
	findings := diagnose.Ask(releaseNotApplied.Of(s.Subject), operatorsAwaited.Of(s.Subject))
	for _, pool := range v.Upgrade.Pools {
		if pool.Work.Open && !pool.Paused {
			findings = append(findings, Finding{Next: []Symptom{symptom.PoolBehind.Of(ref.Pool(pool.Name))}})
		}
	}
	return findings
}

var upgradeIdle = Rule{Explains: Kinds{symptom.UpgradeUnfinished}, Look: describeIdleUpgrade}

func describeIdleUpgrade(v View, s Symptom) []Finding {
	unknown := v.Unknown(s.Subject, "the upgrade does not finish, and no operator or pool is seen to hold it up",
		"the cluster-version operator's log: "+v.CLI.CVOLog(),
		v.Link(v.CLI.Get(s.Subject), v.Headline(), "Nothing has progressed for %s.", v.Age(v.Upgrade.Quiet.From)))
	unknown.Logs = facts.CVOLogs(v)
	return diagnose.Found(Finding{Next: []Symptom{controllersIdle.Of(s.Subject)}, Cause: unknown})
}

var upgradeWaitsForOperators = Rule{Explains: Kinds{operatorsAwaited}, Look: findAwaitedOperators}

func findAwaitedOperators(v View, _ Symptom) (findings []Finding) {
	if !v.Upgrade.Completed.IsZero() {
		return nil
	}
	named := namedByClusterVersion(v)
	for _, o := range v.Upgrade.Operators {
		co := v.Operators.Series("", o.Name).At(v.Now)
		if co == nil {
			continue
		}
		// ClusterVersion's message lags, so one that it names counts only if it really is behind or unhealthy.
		rightlyNamed := slices.Contains(named, o.Name) && (!o.Done || len(operators.Complaints(co)) > 0)
		if o.Work.Open || rightlyNamed {
			findings = append(findings, Finding{Next: []Symptom{symptom.OperatorBehind.Of(ref.Operator(o.Name))}})
		}
	}
	return findings
}

func namedByClusterVersion(v View) []string {
	cv := v.Version().At(v.Now)
	if cv == nil {
		return nil
	}
	named := operators.WaitedOn(v.Timeline, cv)
	if deployment, found := messages.AwaitedDeployment(timeline.Condition(cv.Status.Conditions, "Failing").Message); found {
		named = append(named, operators.OwnerOf(deployment.Namespace, deployment.Name))
	}
	return named
}
