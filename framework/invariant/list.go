// Package invariant has our own checks, one to a file. A new one is a file here and a line in a list below.
package invariant

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/check"
)

// Upgrade has the checks of an upgrade, in the order of the report.
var Upgrade = check.List{
	acknowledges,
	completes,
	completesInTime,
	check.Each(eachOperator),
	operatorsSettle,
	check.Each(backendsStayAvailable),
	drainsEnd,
	poolsUpdate,
	nodesStayReady,
	containersKeepRunning,
	eventsDoNotRepeat,
	noAlertFires,
	canaryKeepsBudget,
	check.Each(canariesStayUnchanged),
	workloadsStayAvailable,
	workloadsAreLeftReady,
	nodesAreLeftUsable,
	controlPlaneIsLeftHealthy,
	versionsAreWithinSkew,
	aVersionChanges,
	commandSucceeds,
	versionIsReached,
	check.Each(recoversFromFaults),
	check.Each(customChecks),
}

// Preflight has the checks of a cluster that is about to be upgraded.
var Preflight = check.List{
	wouldAccept,
	operatorsAreHealthy,
	nodesAreUsable,
	poolsWork,
	budgetsAllowDrains,
	evictedPodsFindNodes,
	webhooksStayCallable,
	targetIsOffered,
	noRemovedAPIIsUsed,
	addOnsSupportTarget,
	nodesSuitTarget,
	kubeSystemIsHealthy,
	noAlertStandsInTheWay,
	workloadsOutliveDrains,
	check.Each(customChecks),
}

func eachOperator(u *check.Upgrade) (checks []check.Check) {
	for _, operator := range u.Operators {
		checks = append(checks, operatorFinishes(operator), operatorStaysHealthy(operator))
	}
	return checks
}

// leftState has the checks of the state in which an upgrade has to leave a plain cluster.
var leftState = check.List{commandSucceeds, nodesAreLeftUsable, controlPlaneIsLeftHealthy, versionsAreWithinSkew, drainsEnd, versionIsReached}

// LeftBroken says whether a plain cluster is stuck, whichever checks were selected.
func LeftBroken(u *check.Upgrade) bool {
	return u.APILost() || slices.ContainsFunc(check.RunAll(leftState, u), check.Result.FailsNow)
}
