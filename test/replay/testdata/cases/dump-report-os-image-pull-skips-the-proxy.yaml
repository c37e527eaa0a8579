# https://github.com/okd-project/okd/issues/1893
# The cluster reaches its registry only through a proxy, but rpm-ostree dials it directly, so the OS image never arrives.
follows: 17m
timeline:
  0s:
    Pod openshift-machine-config-operator/machine-config-daemon-a: {owner: DaemonSet/machine-config-daemon, spec.nodeName: m1, Ready: true}
  16m:
    MachineConfigPool master: {Updated: false, Updating: true}
  19m:
    Node m1: {machine: {desiredConfig: new, lastAppliedDrain: drain-new, state: Degraded, reason: "failed to update OS to registry.example.com/okd/content@sha256:114f56ff: error running rpm-ostree rebase --experimental ostree-unverified-registry:registry.example.com/okd/content@sha256:114f56ff: error: Creating importer: Failed to invoke skopeo proxy method OpenImage: remote error: pinging container registry registry.example.com: Get \"https://registry.example.com/v2/\": dial tcp 192.0.2.92:443: i/o timeout\n: exit status 1"}}
    MachineConfigPool master: {status.degradedMachineCount: 1, Degraded: true, NodeDegraded: "True: Node m1 is reporting: \"failed to update OS to registry.example.com/okd/content@sha256:114f56ff: error running rpm-ostree rebase --experimental ostree-unverified-registry:registry.example.com/okd/content@sha256:114f56ff: error: Creating importer: Failed to invoke skopeo proxy method OpenImage: remote error: pinging container registry registry.example.com: Get \\\"https://registry.example.com/v2/\\\": dial tcp 192.0.2.92:443: i/o timeout\\n: exit status 1\""}
  45m:
    ClusterOperator machine-config: {Degraded: "True RequiredPoolsFailed: Unable to apply 4.20.1: error during syncRequiredMachineConfigPools: [context deadline exceeded, error MachineConfigPool master is not ready, retrying. Status: (pool degraded: true total: 1, ready 0, updated: 0, unavailable: 1)]"}
  85m:
    ClusterVersion version: {Failing: "True ClusterOperatorDegraded: Cluster operator machine-config is degraded", Progressing: "True ClusterOperatorDegraded: Unable to apply 4.20.1: wait has exceeded 40 minutes for these operators: machine-config"}
logs:
  - namespace: openshift-machine-config-operator
    pod: machine-config-daemon-a
    container: main
    text: |
      I0105 12:58:02.100000    2602 rpm-ostree.go:308] Executing rebase to registry.example.com/okd/content@sha256:114f56ff
      E0105 12:58:40.100000    2602 writer.go:226] Marking Degraded due to: failed to update OS to registry.example.com/okd/content@sha256:114f56ff: error running rpm-ostree rebase --experimental ostree-unverified-registry:registry.example.com/okd/content@sha256:114f56ff: error: Creating importer: Failed to invoke skopeo proxy method OpenImage: remote error: pinging container registry registry.example.com: Get "https://registry.example.com/v2/": dial tcp 192.0.2.92:443: i/o timeout
      : exit status 1
end: 3h
dump: {everything: true, exit: 1, causes: ["ImageUnavailable m1 confirmed", "Unknown worker unknown"], says: ["i/o timeout"]}
