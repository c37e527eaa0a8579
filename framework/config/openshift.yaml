# What healthy OpenShift upgrades do. All but the sources marked otherwise are in github.com/openshift/origin, as of late 2025.

# The first row that matches a cluster applies, wherever the config sets no budget.
#
# Disruption: pkg/monitortestlibrary/allowedbackenddisruption/query_results.json has three weeks of CI. origin allows
# the greater of P99 + 5 s and 1.2 times P99. These are that, for the worst backend of each class, and rounded up
# because our samples time out after 5 s and origin's after 20 s. A row with no limit fails only an outage that does not end.
#
# Rounds: a server's firmware can take 25 minutes to boot. The API of a single bare-metal node is away for 18 to 29 minutes.
platforms:
  - name: a cluster with no spare control-plane node
    topologies: [SingleReplica, DualReplica]
    apis: {warn: 1s}
    routes: {warn: 1s}
    poolRound: 60m
  - name: a cloud
    types: [AWS, Azure, GCP, IBMCloud, PowerVS, AlibabaCloud]
    topologies: [HighlyAvailable, External, ""]
    needsWorkers: true
    apis: {warn: 3s, fail: 20s}
    routes: {warn: 11s, fail: 30s}
    poolRound: 30m
  - name: bare metal
    types: [BareMetal, None]
    apis: {warn: 15s, fail: 45s}
    routes: {warn: 11s, fail: 30s}
    poolRound: 40m
  # vSphere has figures. The rest go by analogy: other platforms, arbiters and compact clusters.
  - name: other platforms and compact clusters
    apis: {warn: 15s, fail: 45s}
    routes: {warn: 11s, fail: 30s}
    poolRound: 30m

# Plain Kubernetes has no such figures. It gets origin's floor.
plain:
  name: plain Kubernetes
  apis: {warn: 1s, fail: 6s}
  routes: {warn: 1s, fail: 6s}
  poolRound: 30m

# The cluster-version operator allows the same 30 minutes. origin does not apply that above 250 workers.
operator: {warn: 20m, fail: 30m}
largeCluster: 250

# origin lets a known blip last 10 minutes.
spell: 10m
strictSpells: 60s
# The longest that a master may be down for its update before the operators' complaints about it count.
masterReboot: 30m

# The blips that origin's newest branch tolerates as known bugs. They are the default exceptions.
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

# What the same file tolerated beyond those, up to this release. One that has healed only warns, even with --strict.
# Where it allows any length, 24h stands for that.
olderBlipsUntil: "4.21"
olderBlips:
  - {operator: etcd, condition: Degraded, maxDuration: 24h}
  - {operator: kube-apiserver, condition: Degraded, maxDuration: 24h}
  - {operator: console, condition: Degraded, maxDuration: 24h}
  - {operator: monitoring, condition: Degraded, maxDuration: 24h}
  - {operator: machine-config, condition: Degraded, maxDuration: 24h}
  - {operator: network, condition: Degraded, maxDuration: 24h}
  - {operator: authentication, condition: Degraded, maxDuration: 24h}
  - {operator: dns, condition: Degraded, reason: DNSDegraded, maxDuration: 10m}
  - {operator: machine-api, condition: Degraded, reason: SyncingFailed, maxDuration: 10m}
  - {operator: cluster-autoscaler, condition: Degraded, reason: MissingDependency, maxDuration: 10m}
  - {operator: cloud-credential, condition: Degraded, reason: "CredentialsFailing|StaticResourceReconcileFailed", maxDuration: 10m}
  - {operator: openshift-samples, condition: Degraded, reason: APIServerServiceUnavailableError, maxDuration: 10m}
  - {operator: openshift-controller-manager, condition: Degraded, reason: OpenshiftControllerManagerStaticResources_SyncError, maxDuration: 10m}
  - {operator: console, condition: Available, reason: "RouteHealth_(FailedGet|RouteNotAdmitted|StatusError)", maxDuration: 10m}
  - {operator: control-plane-machine-set, condition: Available, reason: UnavailableReplicas, maxDuration: 10m}
  - {operator: monitoring, condition: Available, reason: "PlatformTasksFailed|Updating.*Failed", maxDuration: 10m}
  - {operator: olm, condition: Available, reason: ".*_Deploying", maxDuration: 10m}
  - {operator: authentication, condition: Available, reason: APIServices_PreconditionNotReady, maxDuration: 10m}

# pkg/monitortestlibrary/allowedalerts/types.go and all.go: the alerts that origin never judges.
allowedAlerts: [Watchdog, AlertmanagerReceiversNotConfigured, TelemeterClientFailures, PrometheusRemoteWriteDesiredShards, KubeMemoryOvercommit,
  VSphereOpenshiftNodeHealthFail]
# These only warn with --strict too, unless one is critical and does not end.
usualAlerts: [
  # all.go allows these for as long as in past runs.
  KubePodNotReady, etcdHighNumberOfLeaderChanges, etcdMembersDown, etcdGRPCRequestsSlow, etcdMemberCommunicationSlow, etcdHighFsyncDurations,
  etcdHighCommitDurations, KubeAPIErrorBudgetBurn, KubeClientErrors, PrometheusOperatorWatchErrors, SamplesImagestreamImportFailing, PodSecurityViolation,
  # These stand on many clusters. The first three are in openshift/cluster-version-operator, install/.
  CannotRetrieveUpdates, UpdateAvailable, ClusterNotUpgradeable, InsightsRecommendationActive, KubeCPUOvercommit, PodDisruptionBudgetAtLimit,
  # A slow reboot sets these off: openshift/cluster-monitoring-operator, assets/*/prometheus-rule.yaml.
  TargetDown, KubeNodeUnreachable]
# Prometheus has no volume by default, and both its pods restart twice. A hole in Watchdog that is shorter only warns.
watchdogHole: 5m

# Most are in pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go.
allowedEvents: [Unhealthy, ProbeError, BackOff, FailedScheduling, NetworkNotReady, ScalingReplicaSet, OperatorStatusChanged, OpenShiftAPICheckFailed,
  RequiredInstallerResourcesMissing, FailedToUpdateEndpointSlices, NodeHasNoDiskPressure, NodeHasSufficientMemory, NodeHasSufficientPID,
  TopologyAwareHintsDisabled, UnhealthyEtcdMember, MultipleVersions]

# pkg/monitortests/node/legacynodemonitortests/exclusions.go. A crash loop of these that does not end still fails.
allowedRestarts: [kube-multus, ovn-acl-logging, managed-upgrade-operator, osd-cluster-ready]

# Preflight warns of these, as it does of any that is critical or has the label openShiftUpdatePrecheck.
# PodDisruptionBudgetAtLimit is left out, since the forecast tells the PDBs that block from those that do not.
# Source: oc, pkg/cli/admin/upgrade/recommend.
precheckAlerts:
  - KubeContainerWaiting
  - KubeletHealthState
  - KubeNodeNotReady
  - KubeNodeReadinessFlapping
  - KubeNodeUnreachable
  - VMCannotBeEvicted
  - VirtHandlerDaemonSetRolloutFailing
