// Package rules has the rules of the diagnosis. A file is either one cause, with its code, its wording and its
// remedy, or one step that leads from a symptom to the next (step_*.go). No file uses another's functions.
//
// A new cause is one file here and one line in All.
package rules

import (
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

// Walker follows All.
var Walker = diagnose.NewWalker(All)

// All lists every rule. Of those that explain one kind of symptom, the first that leads to a cause wins, so the deepest goes first.
var All = []Rule{
	// A request.
	requestWaits,
	waitWasFilled,
	releaseDownloaded,
	requestWasRefused,
	requestInvalid,
	payloadUnverified,
	payloadRetrievalFailed,
	refusedByPrecondition,
	refusedForUnknownReason,
	preconditionFailed,
	laterRequestWasRefused,
	addOnIncompatible,
	kubeletsAreBehind,
	poolForbidsMinor,

	// The upgrade as a whole.
	upgradeOutOfTime,
	upgradeWaits,
	upgradeIdle,
	upgradeWaitsForOperators,
	snapshotIsBlocked,
	timeWasUsed,

	// The cluster-version operator.
	releaseFails,
	cvoHasNoLeader,
	cvoRefusesRelease,
	manifestRejected,
	releaseWaitsForWorkload,
	noLeaderAfterFault,
	cvoLeaderAbsent,

	// An operator.
	operatorReports,
	operatorDuringOutage,
	operatorNamesNodes,
	operatorLacksControllers,
	operatorPodFailing,
	operatorWaitsForPools,
	operatorLacksPods,
	operandFailing,
	operatorQuotesRefusal,
	operatorGetsNoAnswer,
	operatorLacksMaster,
	apiServiceUnavailable,
	operatorUnhealthy,
	operatorNeverReached,
	operatorOverridden,
	operatorVersionNotReported,
	operatorStatusStale,
	operatorSlow,
	operatorUnexplained,

	// A write that the API server refuses.
	podsAreRefused,
	webhookFailing,
	quotaExceeded,
	admissionRefusesPods,
	controllerManagerUnavailable,

	// A pool.
	poolWaits,
	poolIdle,
	poolCannotStart,
	controllerIsAwaited,
	poolWaitsForMembers,
	poolNamesUndrainedNodes,
	poolReportsBlockedDrain,
	poolReportsFailedNode,
	poolCannotRender,
	poolPaused,
	poolNoCapacity,
	memberStillBlocked,
	memberDrains,
	memberIsDown,
	drainHasEnded,
	nodeUpdateFailed,

	// A drain.
	drainInPool,
	drainOfDownNode,
	drainWaits,
	drainWaitsForPods,
	laterDrainsWouldWait,
	podStuckTerminating,
	terminationInLog,
	vmCannotMigrate,
	evictionDenied,
	budgetOverlap,
	heldByBudget,
	evictionWebhookSuspected,
	overlapInLog,
	evictionInLog,
	drainAwaitsRetry,
	drainBlocked,

	// A PDB.
	budgetImpossible,
	peersWereReplaced,
	budgetPeerUnready,
	uncollectedPeerUnready,
	uncollectedBudgetImpossible,
	budgetLacksPods,

	// A node.
	nodeStaysDown,
	nodeNotReady,
	certificateNotApproved,
	nodeDiskFull,
	osImageUnavailable,
	podNetworkDown,
	kubeletSilent,
	nodeIsSkewed,
	nodeLeftCordoned,
	nodeInNoPool,

	// A pod.
	staticPodGone,
	staticPodOnDownNode,
	podOnDownNode,
	claimUnusable,
	podWaitsForNode,
	volumePinned,
	podUnschedulable,
	podAddressMismatch,
	podQuotesItsSurroundings,
	volumeNotMounted,
	podGetsNoNetwork,
	podHasOtherSCC,
	imageUnavailable,
	staticPodLacksDependency,
	controlPlaneComponentFailing,
	componentHasNoReadyPod,
	addOnWaits,
	addOnLacksProxy,
	addOnPodFailing,
	replacementIsLate,
	replacementFailing,
	workloadPodFailing,

	// The upgrade command, and the versions that it leaves.
	commandFailed,
	commandWaitedForNodes,
	commandLostAPI,
	commandMadeFailingPods,
	versionNotReached,
	versionSkew,

	// What preflight foresees.
	drainWouldWait,
	peerFitsNowhere,
	podWouldStrand,
	podNotReplaced,
	webhookWouldFail,
	targetNotOffered,
	updateRisk,
	removedAPIInUse,
	addOnBelowTarget,
	targetWouldSkew,
	kubeletWouldNotStart,

	// A user's workload.
	workloadWouldGoDown,
	workloadWentDown,
	workloadStaysShort,

	// The rest.
	outageOfKubeAPI,
	outageInCluster,
	probedWorkloadWentDown,
	endpointUnavailable,
	apiUnavailable,
	canaryLostLastPod,
	canaryPodsUnready,
	canaryHarmed,
	containerRestarting,
	eventRepeating,
	alertFiring,
	checkFailed,
	customCheckFailed,
}

// The walker's types, which every rule is written in.
type (
	// Rule takes one step.
	Rule = diagnose.Rule
	// View is what a rule may read.
	View = diagnose.View
	// Finding is the step that it takes.
	Finding = diagnose.Finding
	// Cause is where the steps end.
	Cause = diagnose.Cause
	// Code is a kind of cause.
	Code = diagnose.Code
	// Link is the evidence for one step.
	Link = diagnose.Link
	// Symptom is what a rule explains.
	Symptom = symptom.Symptom
	// Kinds are those of the symptoms that a rule explains.
	Kinds = []*symptom.Kind
)
