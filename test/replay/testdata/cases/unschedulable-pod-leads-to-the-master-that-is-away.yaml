# authentication has no pod in the evidence, and complains only half an hour later.
follows: 18m
timeline:
  0s:
    ClusterOperator authentication: {version: 4.20.1, Available: true, Degraded: false, Progressing: false}
  17m10s:
    Pod openshift-dns/dns-default-b: {owner: DaemonSet/dns-default, status.phase: Pending, spec.nodeSelector: {role: master}, PodScheduled: "False Unschedulable: 0/3 nodes are available: 1 node(s) were unschedulable, 2 node(s) didn't match Pod's node affinity/selector."}
  20m:
    MachineConfigPool worker: {status.configuration.name: new, updated: [2, 2]}
    ClusterOperator dns: {Degraded: "True DNSDegraded: dns-default is short of a pod"}
  48m:
    ClusterOperator authentication: {Degraded: "True APIServerDeployment_UnavailablePod: 1 of 3 requested instances are unavailable"}
end: 2h
ended: stalled
want: {exit: 1, causes: [NodeNotReady m1 confirmed], victims: [authentication, dns, machine-config]}
