# https://github.com/operate-first/operations/issues/453
# Prometheus's volume is on an NFS server that no longer exists, which shows once its pod is restarted. The mount error is rebuilt.
follows: 8m
timeline:
  0s:
    ClusterOperator monitoring: {version: 4.20.0, Available: true, Degraded: false, Progressing: false, status.relatedObjects: [{resource: namespaces, name: openshift-monitoring}]}
    PersistentVolume pvc-301fb2d3: {spec.nfs: {server: nfs.example.com, path: /export/prometheus}, spec.claimRef: {namespace: openshift-monitoring, name: db-prometheus-k8s-0}, status.phase: Bound}
    PersistentVolumeClaim openshift-monitoring/db-prometheus-k8s-0: {spec.volumeName: pvc-301fb2d3, status.phase: Bound}
  9m:
    ClusterVersion version: {Progressing: "True ClusterOperatorUpdating: Working towards 4.20.1: 650 of 900 done (72% complete), waiting on monitoring"}
    ClusterOperator monitoring: {Progressing: "True RollOutInProgress: Rolling out the stack."}
    StatefulSet openshift-monitoring/prometheus-k8s: {generation: [2, 2], pods: [2, 1, 2]}
    Pod openshift-monitoring/prometheus-k8s-1: {owner: StatefulSet/prometheus-k8s, spec.nodeName: w2, Ready: true}
  11m:
    Pod openshift-monitoring/prometheus-k8s-0: {owner: StatefulSet/prometheus-k8s, spec.nodeName: w1, spec.volumes: [{name: db, persistentVolumeClaim: {claimName: db-prometheus-k8s-0}}], status.phase: Pending, Ready: false, waiting: PodInitializing}
  26m:
    ClusterOperator monitoring: {Degraded: "True UpdatingPrometheusK8SFailed: Failed to rollout the stack. Error: updating prometheus-k8s: waiting for Prometheus object changes failed: waiting for Prometheus openshift-monitoring/k8s: expected 2 replicas, got 1 available replicas"}
  66m:
    ClusterVersion version: {Failing: "True ClusterOperatorDegraded: Cluster operator monitoring is degraded", Progressing: "True ClusterOperatorDegraded: Unable to apply 4.20.1: wait has exceeded 40 minutes for these operators: monitoring"}
  2h58m:
    Event openshift-monitoring/prometheus-k8s-0.1: {type: Warning, reason: FailedMount, count: 38, lastTimestamp: "2026-01-05T12:55:00Z", involvedObject: {kind: Pod, name: prometheus-k8s-0, namespace: openshift-monitoring}, message: "MountVolume.SetUp failed for volume \"pvc-301fb2d3\" : mount failed: exit status 32\nMounting command: mount\nMounting arguments: -t nfs nfs.example.com:/export/prometheus /var/lib/kubelet/pods/e19816f9/volumes/kubernetes.io~nfs/pvc-301fb2d3\nOutput: mount.nfs: Connection timed out"}
    Event openshift-monitoring/prometheus-k8s-0.2: {type: Warning, reason: FailedMount, count: 70, lastTimestamp: "2026-01-05T12:58:00Z", involvedObject: {kind: Pod, name: prometheus-k8s-0, namespace: openshift-monitoring}, message: "Unable to attach or mount volumes: unmounted volumes=[db], unattached volumes=[config db tls-assets]: timed out waiting for the condition"}
end: 3h
dump: {everything: true, exit: 1, causes: ["VolumeUnavailable openshift-monitoring/prometheus-k8s-0 confirmed"], says: ["mount.nfs: Connection timed out"]}
