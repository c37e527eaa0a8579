package symptom

// The symptoms of the upgrade as a whole. Their subject is ClusterVersion, unless one is named.
var (
	RequestUnaccepted = &Kind{Name: "RequestUnaccepted", Effect: Blocks, Seen: AtEnd}
	// RequestRefused is that a precondition refuses a request, or would. Its detail is the refusal's message, if there is one.
	RequestRefused = &Kind{Name: "RequestRefused", Effect: Blocks}
	// LaterRequestRefused is about a request made during the upgrade. Its detail is that request's target.
	LaterRequestRefused = &Kind{Name: "LaterRequestRefused", Effect: Harms}
	UpgradeUnfinished   = &Kind{Name: "UpgradeUnfinished", Effect: Blocks}
	UpgradeSlow         = &Kind{Name: "UpgradeSlow", Effect: Blocks}
	// ReleaseFails is that ClusterVersion is Failing over a manifest or a workload of its release.
	ReleaseFails = &Kind{Name: "ReleaseFails", Effect: Blocks}
	// NoLeader is that no cluster-version operator leads after a fault.
	NoLeader = &Kind{Name: "NoLeader", Effect: Blocks}
	// CommandFails is about the upgrade command.
	CommandFails = &Kind{Name: "CommandFails", Effect: Blocks}
	// VersionBehind is about a node or the backend kube-api, that is not on the expected version.
	VersionBehind = &Kind{Name: "VersionBehind", Effect: Blocks}
	// VersionsSkewed has the label of one component as its detail.
	VersionsSkewed = &Kind{Name: "VersionsSkewed", Effect: BlocksIfNew}
)

// The symptoms of an operator.
var (
	OperatorBehind = &Kind{Name: "OperatorBehind", Effect: Blocks}
	// OperatorUnsettled is that it is unavailable, Degraded or, after the upgrade, Progressing.
	OperatorUnsettled = &Kind{Name: "OperatorUnsettled", Effect: Harms}
)

// The symptoms of a node.
var (
	DrainSlow = &Kind{Name: "DrainSlow", Effect: Blocks}
	// DrainWouldBlock is about a pod that the forecast cannot evict. Its detail is the node.
	DrainWouldBlock = &Kind{Name: "DrainWouldBlock", Effect: Blocks}
	NodeUnready     = &Kind{Name: "NodeUnready", Effect: Harms}
	// NodeLeftDown is that a node of a plain cluster is unready in the end, or its kubelet silent.
	NodeLeftDown     = &Kind{Name: "NodeLeftDown", Effect: BlocksIfNew}
	NodeInNoPool     = &Kind{Name: "NodeInNoPool", Effect: Harms}
	NodeLeftCordoned = &Kind{Name: "NodeLeftCordoned", Effect: Blocks}
)

// The symptoms of a pool.
var (
	// PoolBehind is that it does not finish, or is Degraded or paused.
	PoolBehind = &Kind{Name: "PoolBehind", Effect: Blocks}
	// PoolStarved is that it has no room to update a node.
	PoolStarved = &Kind{Name: "PoolStarved", Effect: Blocks}
)

// The symptoms of pods and workloads.
var (
	// BudgetAtZero is about a PDB that allows no eviction, and whose pods were not collected.
	BudgetAtZero = &Kind{Name: "BudgetAtZero", Effect: Blocks}
	// NoReplacement is about a workload, one of whose pods a fault has deleted.
	NoReplacement    = &Kind{Name: "NoReplacement", Effect: Blocks}
	StaticPodUnready = &Kind{Name: "StaticPodUnready", Effect: BlocksIfNew}
	// AddOnUnready is about a workload of kube-system.
	AddOnUnready      = &Kind{Name: "AddOnUnready", Effect: BlocksIfNew}
	CanaryBelowBudget = &Kind{Name: "CanaryBelowBudget", Effect: Harms, Seen: AtStart}
	// CanaryChanged has what became of the canary as its detail, such as "is gone".
	CanaryChanged = &Kind{Name: "CanaryChanged", Effect: Harms}
	CanaryUnready = &Kind{Name: "CanaryUnready", Effect: Harms}
)

// The symptoms of users' workloads.
var (
	// WorkloadDown is that one had no available pod, and WorkloadShort that it has fewer after the upgrade than before.
	WorkloadDown  = &Kind{Name: "WorkloadDown", Effect: Accompanies, Seen: AtStart}
	WorkloadShort = &Kind{Name: "WorkloadShort", Effect: Accompanies}
)

// The symptoms that only preflight reports. Each has its entry in the forecast, or in the measurement of the target.
var (
	PodWouldStrand      = &Kind{Name: "PodWouldStrand", Effect: Harms}
	PodWouldBeLost      = &Kind{Name: "PodWouldBeLost", Effect: Accompanies}
	WorkloadWouldGoDown = &Kind{Name: "WorkloadWouldGoDown", Effect: Accompanies}
	// WebhookWouldFail is about a configuration. Its detail is the webhook's name.
	WebhookWouldFail = &Kind{Name: "WebhookWouldFail", Effect: Blocks}
	TargetNotOffered = &Kind{Name: "TargetNotOffered", Effect: Blocks}
	// TargetHasRisk has the risk's name as its detail.
	TargetHasRisk = &Kind{Name: "TargetHasRisk", Effect: Harms}
	// TargetRemovesAPI is about an APIRequestCount.
	TargetRemovesAPI   = &Kind{Name: "TargetRemovesAPI", Effect: Harms}
	TargetOutrunsAddOn = &Kind{Name: "TargetOutrunsAddOn", Effect: Blocks}
	TargetSkews        = &Kind{Name: "TargetSkews", Effect: Blocks}
	// TargetNeedsCgroupV2 is about a node.
	TargetNeedsCgroupV2 = &Kind{Name: "TargetNeedsCgroupV2", Effect: Blocks}
)

// The other symptoms.
var (
	// Outage is about a backend.
	Outage = &Kind{Name: "Outage", Effect: Harms, Seen: AtStart}
	// ContainerRestarts is about a pod. Its detail is the container's name.
	ContainerRestarts = &Kind{Name: "ContainerRestarts", Effect: Accompanies}
	// EventRepeats is about an Event.
	EventRepeats = &Kind{Name: "EventRepeats", Effect: Accompanies}
	// AlertFires has the alert's ID as its detail.
	AlertFires = &Kind{Name: "AlertFires", Effect: Accompanies}
	// CustomCheckFails is about a check of the config.
	CustomCheckFails = &Kind{Name: "CustomCheckFails", Effect: Harms}
	// CheckFails stands in for the symptom of a check that names none. Its subject is the check, and its detail the message.
	CheckFails = &Kind{Name: "CheckFails", Effect: Harms}
)
