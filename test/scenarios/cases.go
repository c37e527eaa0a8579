package scenarios

import "slices"

// All has a case for every scenario, alone or in company, and for every fault.
var All = slices.Concat(alone, combined, withFaults)

var alone = []Case{
	{Name: "healthy", state: "completed", more: everyStepIsMeasured},
	{Name: "healthy-noisy", state: "completed"},
	{Name: "fragile-cvo", state: "completed"},
	{Name: "lease-lost", state: "completed", cause: "CVOLeaderAbsent", kind: "Lease", check: "acknowledges",
		says: []string{"was accepted only after", "never released it", "could not renew the lease", "was restarted", "took the lease"}},
	{Name: "version-not-reported", Exit: 1, state: "stuck", cause: "OperatorVersionNotReported", kind: "ClusterOperator", check: "Operator upgrade openshift-controller-manager",
		headline: "Cluster operator openshift-controller-manager is still updating", says: []string{"reports no version"}},
	{Name: "stale-status", Exit: 1, state: "stuck", cause: "OperatorStatusStale", kind: "ClusterOperator", check: "Operator upgrade dns",
		headline: "Cluster operator dns is updating versions", says: []string{"likely", "delete pod dns-operator-"}, witness: "rolling openshift-dns/dns-default"},
	{Name: "slow-predecessor", Exit: 1, state: "completed", cause: "OperatorSlow", kind: "ClusterOperator", check: "Operator upgrade machine-api",
		headline: "Cluster operator monitoring is still updating", says: []string{"queued", "working"}, victims: []string{"monitoring"}},
	{Name: "controller-manager-down", Exit: 1, state: "stuck", cause: "ControllerManagerUnavailable", kind: "Lease", check: "Operator upgrade monitoring",
		headline: "Cluster operator monitoring is still updating", victims: []string{"monitoring"}},
	{Name: "drain-blocked-network", Exit: 1, state: "stuck", cause: "PodAddressMismatch", kind: "Pod", check: "drains",
		headline: `wait has exceeded 40 minutes for these operators: ingress"`, victims: []string{"ingress", "machine-config", "monitoring", "image-registry"},
		says: []string{"Operator machine-config", "Pool worker", "has been draining", "PDB router-default", "no route to host", "but OVN programmed"}},
	{Name: "payload-unsigned", Exit: 1, state: "rejected", cause: "PayloadUnverified", kind: "ClusterVersion", check: "acknowledges"},
	{Name: "payload-pull-fails", Exit: 1, state: "rejected", cause: "PayloadRetrievalFailed", kind: "Pod", check: "acknowledges", says: []string{"ErrImagePull"}},
	{Name: "not-upgradeable", Exit: 1, state: "rejected", cause: "PreconditionFailed", kind: "ClusterOperator", check: "acknowledges", says: []string{"before the upgrade"}},
	{Name: "operator-crashloop", Exit: 1, state: "stuck", cause: "OperatorPodFailing", kind: "Pod", check: "completes upgrade",
		says: []string{"container ", "exits with code 2", "its last message is"}},
	{Name: "image-missing", Exit: 1, state: "stuck", cause: "ImageUnavailable", kind: "Pod", check: "completes upgrade", says: []string{"manifest unknown"}},
	{Name: "quota-used-up", Exit: 1, gathered: "DrainBlocked", cause: "QuotaExceeded", kind: "ResourceQuota", check: "drains", says: []string{"exceeded quota", "drain of worker-"}},
	{Name: "pod-security", Exit: 1, gathered: "DrainBlocked", cause: "PodAdmissionChanged", kind: "Deployment", check: "drains", says: []string{"violates PodSecurity", "drain of worker-"}},
	{Name: "budget-impossible", Exit: 1, gathered: "DrainBlocked", cause: "BudgetImpossible", kind: "PodDisruptionBudget", check: "drains", says: []string{"drain of worker-", "one more replica", "before the upgrade"}},
	{Name: "budget-peer-unready", Exit: 1, gathered: "DrainBlocked", cause: "BudgetPeerUnready", kind: "Pod", check: "drains", says: []string{"drain of worker-", "-pdb1", "statuscode: 50", "leave the PDB alone"}},
	{Name: "budget-overlap", Exit: 1, cause: "BudgetOverlap", kind: "Pod", check: "drains", says: []string{"drain of worker-", "-pdb1", "-pdb2", "narrow"}},
	{Name: "eviction-webhook", Exit: 1, cause: "EvictionDenied", kind: "ValidatingWebhookConfiguration", check: "drains", says: []string{"moved by its own operator"}},
	{Name: "stuck-finalizer", Exit: 1, cause: "PodStuckTerminating", kind: "Pod", check: "drains", says: []string{"example.com/cleanup", "risk"}},
	{Name: "replacement-unschedulable", Exit: 1, gathered: "DrainBlocked", cause: "PodUnschedulable", kind: "Pod", check: "drains", says: []string{"node affinity/selector"}},
	{Name: "node-not-returning", Exit: 1, state: "stuck", cause: "NodeNotReady", kind: "Node", check: "pools complete",
		victims: []string{"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "machine-config"}},
	{Name: "admin-gate", Exit: 1, state: "rejected", cause: "PreconditionFailed", kind: "ClusterVersion", check: "acknowledges", says: []string{"admin-acks", "removes several APIs"}},
	{Name: "route-outage", Exit: 1, state: "completed", cause: "EndpointUnavailable", kind: "Backend", check: "ingress-to-console connection/new",
		says: []string{"503 Service Unavailable", "while no router was ready", "ingress-to-oauth-server"}},
	{Name: "single-node", state: "completed", cause: "APIUnavailable", kind: "Backend", check: "kube-api connection/new", knockOn: "CVOLeaderAbsent", says: []string{"a single node has one API server"}},
	{Name: "stray-cordon", Exit: 1, state: "workers-behind", cause: "PoolNoCapacity", kind: "MachineConfigPool", subject: "worker", check: "pools complete", says: []string{"adm uncordon"}},
	{Name: "pool-paused", state: "workers-behind", cause: "PoolPaused", kind: "MachineConfigPool", check: "pools complete"},
	{Name: "ungraceful-apiserver", Exit: 1, cause: "APIUnavailable", kind: "Backend", check: "kube-api connection/new", knockOn: "CVOLeaderAbsent",
		says: []string{"new connections failed", "reused connections failed", "kube-apiserver"}},
	{Name: "endpoints", state: "completed", more: everyBackendIsProbed},
	{Name: "hosted", state: "completed", more: theRequestGoesUnobserved},
}

var combined = []Case{
	{Name: "three-causes", Lab: "budget-impossible,stuck-finalizer,node-not-returning", Flags: []string{"--no-logs"}, Exit: 1,
		causes: []string{"BudgetImpossible", "NodeNotReady", "PodStuckTerminating"}, more: noLogIsRecorded},
	{Name: "platform-noise", Lab: "platform-noise,custom-pool", Exit: 1,
		causes: []string{"ContainerRestarting", "EventRepeating"}, more: theNoiseAndTheCustomPoolAreNamed},
}
