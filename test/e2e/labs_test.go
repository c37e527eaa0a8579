//go:build e2e

package e2e

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/test/scenarios"
)

// A lab costs more than most of the tests that need one, so these take several through one lab.

func TestAPlainCluster(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl")
	labUp(t, "--plain", "--scenario", "budget-impossible").widened().steps(
		preflightNamesAnImpossibleBudget,
		watchOutlivesAnAPIThatMisbehaves,
		aFullDiskIsRefusedBeforeTheUpgradeStarts,
		aCommandThatHangsIsEndedWithItsChildren,
		aCommandOutlivesItsRunnersTerminalAndItsRunner,
		aCommandOutlivesAFullDisk,
		aHeldInterruptAndOtherCommandsLoseNoReport,
		aSecondLabInOneFolderChangesNothing,
		aCommandThatUpgradesNothingFails,
		aCommandUpgradesTheCluster,
		anImpossibleBudgetIsNamedWhenTheCommandStops,
		theLabRefusesAClusterThatIsNotMeantForIt,
		aTeamsOwnChecksHoldAndThenFail,
		aCampaignRunsOnClustersOfTheUsers,
		pollersEndWithoutTheirRunner,
		theForecastAgreesWithRealDrains,
		theCampaignGivesEachPodASeedOfItsOwn,
	)
}

func TestRefusedAndForcedRequests(t *testing.T) {
	t.Parallel()
	labUp(t, "--scenario", "not-upgradeable").steps(
		aRefusedRequestIsWithdrawnAndAnAcceptedOneIsNot,
		theProwStepRunsTheAlias,
	)
}

func TestRunAndWatchWithTheRealCRDs(t *testing.T) {
	t.Parallel()
	labUp(t, realCRDs(t)...).steps(
		aRunThatCannotStartChangesNothing,
		runAndWatchOnTerminals,
		runnersAreKilledSuspendedOrOutOfDisk,
	)
}

func TestTheRealToolsAndKubeconfigs(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl")
	l := labUp(t, "--scenario", "endpoints")
	l.applyRBAC()
	l.steps(
		kubeconfigsAsTheyComeAndTheRunnersOwnNetwork,
		ocStartsAnUpgradeThatIsJudgedWithItsAlerts,
	)
}

func TestFaultsOfARunThatEndsEarly(t *testing.T) {
	t.Parallel()
	labUp(t).steps(
		aFaultThatCannotLandIsRefused,
		faultsAreUndoneOnASignal,
		cleanupAfterTheRunnerIsKilledInMidFault,
		aFaultThatNeverFiresIsNoPass,
	)
}

func TestARebootAHeldDrainAndCuts(t *testing.T) {
	t.Parallel()
	l := labUp(t)
	survives := func(name, version string) {
		c := scenarios.Named(name)
		l.start("run", append(c.Args(), "--to", version, "--canaries")...).gives(c, defaultSeed)
	}
	survives("reboot-and-held-drain", "4.20.1")
	survives("cut-cvo-and-node", "4.21.0")
}

func TestACompactClusterWithAnOldLockAndFewCapabilities(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl")
	labUp(t, "--scenario", scenarios.Named("compact").Lab).steps(
		runRefusesAHostedControlPlane,
		theRoleForFaultsIsEnough,
		harmToCanariesAndSomeoneElseChangingTheTarget,
	)
}

// steps runs each as a subtest with its function's name. A step needs the lab as the last one left it, so a failure ends the test.
func (l *standingLab) steps(steps ...func(*standingLab)) {
	for _, step := range steps {
		name := runtime.FuncForPC(reflect.ValueOf(step).Pointer()).Name()
		passed := l.t.Run(name[strings.LastIndex(name, ".")+1:], func(t *testing.T) {
			own := *l
			own.t = t
			step(&own)
		})
		if !passed {
			return
		}
	}
}
