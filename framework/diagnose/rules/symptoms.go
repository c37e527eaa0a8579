package rules

import "github.com/upgradecheck/upgradecheck/framework/symptom"

// These are the symptoms that only rules raise. Those that checks report are in package symptom.

// About ClusterVersion.
var (
	// waitUnexplained is the wait for a request's acceptance, to be split into what filled it.
	waitUnexplained = &symptom.Kind{Name: "waitUnexplained"}
	// refused has the span of one refusal, and refusalUnexplained asks what its condition means.
	refused            = &symptom.Kind{Name: "refused", Seen: symptom.AtEnd}
	refusalUnexplained = &symptom.Kind{Name: "refusalUnexplained"}
	downloadSlow       = &symptom.Kind{Name: "downloadSlow"}
	// leaseVacant has the span of a vacancy that accounts for the wait, and leaseLost that of one which is only a lead.
	leaseVacant = &symptom.Kind{Name: "leaseVacant", Seen: symptom.AtEnd}
	leaseLost   = &symptom.Kind{Name: "leaseLost", Seen: symptom.AtEnd}
	// releaseNotApplied is that the cluster-version operator cannot apply the release at all.
	releaseNotApplied = &symptom.Kind{Name: "releaseNotApplied"}
	// minorForbidden is about an operator that is Upgradeable=False. Its detail is the reason and the message.
	minorForbidden = &symptom.Kind{Name: "minorForbidden"}
	// gateIsShut asks what an admin gate warns of.
	gateIsShut       = &symptom.Kind{Name: "gateIsShut"}
	operatorsAwaited = &symptom.Kind{Name: "operatorsAwaited"}
)

// About an operator.
var (
	operatorHeldUp = &symptom.Kind{Name: "operatorHeldUp"}
	operatorUnwell = &symptom.Kind{Name: "operatorUnwell"}
	// operatorTrouble is either, since most rules explain both alike.
	operatorTrouble = Kinds{operatorHeldUp, operatorUnwell}
)

// About a workload.
var (
	// controllersIdle is that no controller acts on it.
	controllersIdle = &symptom.Kind{Name: "controllersIdle"}
	podsNotCreated  = &symptom.Kind{Name: "podsNotCreated"}
	// writeRefused has a message that may quote the API server's error as its detail.
	writeRefused = &symptom.Kind{Name: "writeRefused"}
	// workloadUnavailable is about one of the platform that the upgrade cannot do without.
	workloadUnavailable = &symptom.Kind{Name: "workloadUnavailable"}
	replacementUnready  = &symptom.Kind{Name: "replacementUnready"}
	// componentDown has the name of a component of a plain control plane as its detail.
	componentDown = &symptom.Kind{Name: "componentDown"}
)

// About a pool.
var (
	poolHeldUp   = &symptom.Kind{Name: "poolHeldUp"}
	poolIsPaused = &symptom.Kind{Name: "poolIsPaused"}
	// renderFails has the pool's message as its detail.
	renderFails = &symptom.Kind{Name: "renderFails"}
	// laterDrains is about all the nodes that have yet to be drained.
	laterDrains = &symptom.Kind{Name: "laterDrains"}
)

// About a node.
var (
	memberHoldsPool = &symptom.Kind{Name: "memberHoldsPool"}
	// nodeMayBeDown asks whether it is down for long enough to be a cause.
	nodeMayBeDown = &symptom.Kind{Name: "nodeMayBeDown"}
	// nodeIsDown asks why, of a node that is in the evidence. Its span begins when the node went down.
	nodeIsDown = &symptom.Kind{Name: "nodeIsDown"}
	// failsOnNode has the error of something that failed there as its detail, if there is one.
	failsOnNode      = &symptom.Kind{Name: "failsOnNode"}
	nodeSkewed       = &symptom.Kind{Name: "nodeSkewed"}
	drainHeldUp      = &symptom.Kind{Name: "drainHeldUp"}
	podsRemain       = &symptom.Kind{Name: "podsRemain"}
	drainUnexplained = &symptom.Kind{Name: "drainUnexplained"}
)

// About a pod.
var (
	// podUnready asks for a cause that lies outside the pod's own processes, and containersFail for one on its node.
	podUnready     = &symptom.Kind{Name: "podUnready"}
	containersFail = &symptom.Kind{Name: "containersFail"}
	// podCannotRun asks only about how it was admitted.
	podCannotRun   = &symptom.Kind{Name: "podCannotRun"}
	podTerminating = &symptom.Kind{Name: "podTerminating"}
	// podNotEvicted has the drain's error for it as its detail, if one was logged.
	podNotEvicted = &symptom.Kind{Name: "podNotEvicted"}
	// podHeld asks only about its PDBs, and a VM that cannot migrate.
	podHeld = &symptom.Kind{Name: "podHeld"}
	// These two are about a pod that the forecast cannot evict. Their detail is the node.
	peerWouldNotFit    = &symptom.Kind{Name: "peerWouldNotFit"}
	peerWouldNotReturn = &symptom.Kind{Name: "peerWouldNotReturn"}
	// These two are known from a drain's log alone. Their detail is its line.
	evictionLogged    = &symptom.Kind{Name: "evictionLogged"}
	terminationLogged = &symptom.Kind{Name: "terminationLogged"}
)

// About a PDB. Their detail is the name of the pod that it holds.
var (
	budgetNeverAllows = &symptom.Kind{Name: "budgetNeverAllows"}
	budgetExhausted   = &symptom.Kind{Name: "budgetExhausted"}
)

// commandHeldUp is about the upgrade command. Its detail is the command's last telling line.
var commandHeldUp = &symptom.Kind{Name: "commandHeldUp"}

// noAnswer is about anything that complains. Its detail is the complaint, which may be that it cannot reach a pod.
var noAnswer = &symptom.Kind{Name: "noAnswer"}
