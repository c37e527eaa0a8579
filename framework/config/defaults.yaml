budgets:
  # From the request to its acceptance.
  acknowledgement: {warn: 2m, fail: 10m}
  # One operator's work. An entry under `operators` replaces the limits that it names.
  operator: {warn: 20m, fail: 30m}
  operators:
    machine-config: {warn: 60m, fail: 90m}
  # One operator's time Degraded or unavailable with no exception. Any at all warns.
  unhealthy: 60s
  # From acceptance until ClusterVersion says Completed.
  completion: {warn: 100m, fail: 150m}
  # From the end of the upgrade, pools included, until every operator is at rest. On plain Kubernetes, until the nodes and kube-system are.
  settle: 5m
  drain: {warn: 10m, fail: 60m}
  # A pool gets this much for each round of nodes: their number over maxUnavailable.
  poolRound: 30m
  # Outage in all, for each backend, connection type and hop. An entry under `backends` replaces the limits that it names.
  disruption: {warn: 1s, fail: 6s}
  backends: {}
  # One platform container's exits with an error, and one platform event's repeats, in a hop.
  restarts: {warn: 3, fail: 5}
  eventRepeats: {fail: 21}
  # What a fault may cost: a deleted pod's replacement; clients' return after a cut or a blocked drain; a reboot.
  allowances: {restart: 3m, reconnect: 90s, reboot: 15m}
  # From the end of a fault's allowance until all that it hit is healthy again.
  recovery: 5m

# The run ends when nothing has progressed for this long.
stallTimeout: 95m
# How long trouble that may heal alone lasts before a live run names it.
patience: 5m
# How long a plain Kubernetes cluster must stay at rest after its upgrade command before the run ends.
steadyFor: 30s

# How long the nodes of a cut of all clients wait, so that each has its order before any acts.
faultLead: 3s
probe:
  # The time between samples of kube-api, and of everything else.
  interval: 100ms
  endpointInterval: 1s
  timeout: 5s
  maxInFlight: 64
  urls: {}
alerts:
  allowed: [Watchdog, AlertmanagerReceiversNotConfigured]
  interval: 15s
  # How long they are still watched once the upgrade is over.
  after: 1m
# Reasons of events that may repeat. OpenShift's own CI allows most of these too.
allowedEvents: [Unhealthy, ProbeError, BackOff, FailedScheduling, NetworkNotReady, ScalingReplicaSet, OperatorStatusChanged, OpenShiftAPICheckFailed,
  RequiredInstallerResourcesMissing, FailedToUpdateEndpointSlices, NodeHasNoDiskPressure, NodeHasSufficientMemory, NodeHasSufficientPID]

# Your own exceptions, allowed alerts and allowed events are added to the default ones, unless you set this to false.
defaultExceptions: true
# The blips that OpenShift's own CI tolerates as known bugs.
exceptions:
  - {operator: authentication, condition: Available, reason: "APIServices_Error|APIServerDeployment_.*|WellKnown_NotReady|OAuthServer.*", maxDuration: 10m, link: &origin "https://github.com/openshift/origin/blob/main/pkg/monitortests/clusterversionoperator/legacycvomonitortests/operators.go"}
  - {operator: openshift-apiserver, condition: Available, reason: "APIServices_Error|APIServerDeployment_.*", maxDuration: 10m, link: *origin}
  - {operator: ingress, condition: Available, reason: IngressUnavailable, maxDuration: 10m, link: *origin}
  - {operator: kube-storage-version-migrator, condition: Available, reason: KubeStorageVersionMigrator_Deploying, maxDuration: 10m, link: *origin}
  - {operator: operator-lifecycle-manager-packageserver, condition: Available, reason: ClusterServiceVersionNotSucceeded, maxDuration: 10m, link: *origin}
  - {operator: kube-apiserver, condition: Degraded, maxDuration: 10m, link: *origin}
  - {operator: kube-controller-manager, condition: Degraded, reason: ".*NodeController_MasterNodesReady.*", maxDuration: 10m, link: *origin}
  - {operator: kube-scheduler, condition: Degraded, reason: ".*NodeController_MasterNodesReady.*", maxDuration: 10m, link: *origin}
  - {operator: cloud-controller-manager, condition: Degraded, reason: SyncingFailed, maxDuration: 10m, link: *origin}
  - {operator: image-registry, condition: Degraded, reason: "Unavailable|ProgressDeadlineExceeded|NodeCADaemonControllerError|ImageConfigControllerError", maxDuration: 10m, link: *origin}
