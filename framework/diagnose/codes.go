package diagnose

// Code names a kind of root cause. Users script against these.
type Code string

// The codes. Catalogue says what each means.
const (
	CVOLeaderAbsent              Code = "CVOLeaderAbsent"
	RequestInvalid               Code = "RequestInvalid"
	PayloadUnverified            Code = "PayloadUnverified"
	PayloadRetrievalFailed       Code = "PayloadRetrievalFailed"
	PreconditionFailed           Code = "PreconditionFailed"
	ManifestRejected             Code = "ManifestRejected"
	OperatorVersionNotReported   Code = "OperatorVersionNotReported"
	OperatorStatusStale          Code = "OperatorStatusStale"
	OperatorSlow                 Code = "OperatorSlow"
	OperatorPodFailing           Code = "OperatorPodFailing"
	OperandFailing               Code = "OperandFailing"
	OperatorUnhealthy            Code = "OperatorUnhealthy"
	ControllerManagerUnavailable Code = "ControllerManagerUnavailable"
	WebhookFailing               Code = "WebhookFailing"
	BudgetImpossible             Code = "BudgetImpossible"
	BudgetPeerUnready            Code = "BudgetPeerUnready"
	BudgetOverlap                Code = "BudgetOverlap"
	EvictionDenied               Code = "EvictionDenied"
	PodStuckTerminating          Code = "PodStuckTerminating"
	PodUnschedulable             Code = "PodUnschedulable"
	DrainBlocked                 Code = "DrainBlocked"
	NodeNotReady                 Code = "NodeNotReady"
	NodeUpdateFailed             Code = "NodeUpdateFailed"
	PoolPaused                   Code = "PoolPaused"
	PoolNoCapacity               Code = "PoolNoCapacity"
	PodAddressMismatch           Code = "PodAddressMismatch"
	NodeLeftCordoned             Code = "NodeLeftCordoned"
	ControlPlaneComponentFailing Code = "ControlPlaneComponentFailing"
	VersionSkew                  Code = "VersionSkew"
	ImageUnavailable             Code = "ImageUnavailable"
	APIUnavailable               Code = "APIUnavailable"
	EndpointUnavailable          Code = "EndpointUnavailable"
	CommandFailed                Code = "CommandFailed"
	VersionNotReached            Code = "VersionNotReached"
	CanaryDisrupted              Code = "CanaryDisrupted"
	ContainerRestarting          Code = "ContainerRestarting"
	EventRepeating               Code = "EventRepeating"
	AlertFiring                  Code = "AlertFiring"
	Unknown                      Code = "Unknown"
)

// Entry describes a code.
type Entry struct {
	Code    Code   `json:"code"`
	Family  string `json:"family"`
	Meaning string `json:"meaning"`
}

// Catalogue lists every code.
func Catalogue() []Entry {
	return []Entry{
		{CVOLeaderAbsent, "Request", "no cluster-version operator held the lease, so nothing read the request or moved the upgrade"},
		{RequestInvalid, "Request", "spec.desiredUpdate is invalid, or its version is not that of its image"},
		{PayloadUnverified, "Request", "the release's signature could not be verified"},
		{PayloadRetrievalFailed, "Request", "the release image could not be downloaded or loaded"},
		{PreconditionFailed, "Request", "a precondition refuses the upgrade: Upgradeable=False, an admin ack, overrides, a version skip"},
		{ManifestRejected, "Request", "the API server rejects a manifest of the release"},
		{OperatorVersionNotReported, "Operator", "an operator says that it is finished, but reports no version or the old one"},
		{OperatorStatusStale, "Operator", "an operator's operands have rolled out, but its status has not moved since"},
		{OperatorSlow, "Operator", "an operator made progress, but used the time"},
		{OperatorPodFailing, "Operator", "an operator's own pod crashes, cannot pull its image or is not ready"},
		{OperandFailing, "Operator", "a pod that an operator manages, or one of an add-on in kube-system, fails or cannot be created"},
		{OperatorUnhealthy, "Operator", "an operator is unavailable, Degraded or unsettled, and its own message is as deep as the evidence goes"},
		{ControllerManagerUnavailable, "Operator", "the controller manager is down, so no workload rolls"},
		{WebhookFailing, "Operator", "an admission webhook cannot be called, so writes are refused"},
		{BudgetImpossible, "Drain", "a PDB allows no eviction even when all its pods are healthy"},
		{BudgetPeerUnready, "Drain", "a PDB protects a pod because another of its pods is unready"},
		{BudgetOverlap, "Drain", "several PDBs select one pod, which the eviction API refuses"},
		{EvictionDenied, "Drain", "an admission webhook denies the eviction"},
		{PodStuckTerminating, "Drain", "an evicted pod does not go away"},
		{PodUnschedulable, "Drain", "a pod that a PDB or an operator waits for fits no node"},
		{DrainBlocked, "Drain", "a drain is held up by something that is not in the evidence"},
		{NodeNotReady, "Node", "a node is not ready, or did not come back from its reboot"},
		{NodeUpdateFailed, "Node", "a node or its pool cannot apply the new machine config"},
		{PoolPaused, "Node", "a machine config pool is paused"},
		{PoolNoCapacity, "Node", "cordoned nodes use up a pool's maxUnavailable, so no node starts"},
		{PodAddressMismatch, "Node", "a pod's address is not the one that the network was programmed for"},
		{NodeLeftCordoned, "Node", "the upgrade ended and left a node unschedulable"},
		{ControlPlaneComponentFailing, "Control plane", "the static pod of etcd, the API server or the scheduler fails, or has gone"},
		{VersionSkew, "Control plane", "components are further apart than Kubernetes supports"},
		{ImageUnavailable, "Pod", "an image cannot be pulled: it is missing, or its registry refuses or cannot be reached"},
		{APIUnavailable, "Other", "the API, or an aggregated API, did not answer"},
		{EndpointUnavailable, "Other", "a route or a probed URL did not answer"},
		{CommandFailed, "Other", "the upgrade command failed or hung, and its own output is as deep as the evidence goes"},
		{VersionNotReached, "Other", "the upgrade command succeeded, but left an API server or a kubelet on another version"},
		{CanaryDisrupted, "Other", "a canary lost its last ready pod, was changed or removed, or did not become ready again"},
		{ContainerRestarting, "Other", "a platform container keeps exiting, and no other cause covers its pod"},
		{EventRepeating, "Other", "an event keeps happening, and no other cause covers its object"},
		{AlertFiring, "Other", "an alert fires, and no other cause covers what its labels name"},
		{Unknown, "Other", "the evidence supports no cause; the entry says what is missing"},
	}
}
