# https://github.com/openshift/machine-config-operator/issues/2010
# Someone deleted a rendered config that a master still refers to, so it can take no new one. The upgrade around it is added.
follows: 16m
timeline:
  0s:
    Pod openshift-machine-config-operator/machine-config-daemon-a: {owner: DaemonSet/machine-config-daemon, spec.nodeName: m1, Ready: true}
  16m:
    MachineConfigPool master: {Updated: false, Updating: true}
  19m:
    Node m1: {machine: {desiredConfig: new, state: Degraded, reason: "machineconfig.machineconfiguration.openshift.io \"rendered-master-b9b68ece\" not found"}}
    MachineConfigPool master: {status.degradedMachineCount: 1, Degraded: true, NodeDegraded: "True: Node m1 is reporting: \"machineconfig.machineconfiguration.openshift.io \\\"rendered-master-b9b68ece\\\" not found\""}
  45m:
    ClusterOperator machine-config: {Degraded: "True RequiredPoolsFailed: Unable to apply 4.20.1: error during syncRequiredMachineConfigPools: [context deadline exceeded, error MachineConfigPool master is not ready, retrying. Status: (pool degraded: true total: 1, ready 0, updated: 0, unavailable: 1)]"}
  85m:
    ClusterVersion version: {Failing: "True ClusterOperatorDegraded: Cluster operator machine-config is degraded", Progressing: "True ClusterOperatorDegraded: Unable to apply 4.20.1: wait has exceeded 40 minutes for these operators: machine-config"}
logs:
  - namespace: openshift-machine-config-operator
    pod: machine-config-daemon-a
    container: main
    text: |
      I0105 12:58:40.000000    2602 daemon.go:786] Current config: old
      I0105 12:58:40.000100    2602 daemon.go:787] Desired config: new
      E0105 12:58:40.100000    2602 writer.go:226] Marking Degraded due to: machineconfig.machineconfiguration.openshift.io "rendered-master-b9b68ece" not found
end: 3h
dump: {everything: true, exit: 1, causes: ["NodeUpdateFailed m1 confirmed", "Unknown worker unknown"], says: ["rendered-master-b9b68ece"]}
