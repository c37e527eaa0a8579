# https://github.com/okd-project/okd/issues/1680
# A security add-on's SCC is chosen for the pod that unpacks the release and makes its root read-only. The registry is fine.
follows: 1m
timeline:
  3m:
    ClusterVersion version: {ReleaseAccepted: "False RetrievePayload: Retrieving payload failed version=\"4.20.1\" image=\"example.com/release@sha256:4.20.1\" failure=Unable to download and prepare the update: deadline exceeded, reason: \"DeadlineExceeded\", message: \"Job was active longer than specified deadline\""}
  2h58m:
    Pod openshift-cluster-version/version-4.20.1-x:
      metadata.annotations: {openshift.io/scc: stackrox-collector}
      spec.nodeName: m1
      spec.initContainers: [{name: move-operator-manifests-to-temporary-directory, image: "example.com/release@sha256:4.20.1", securityContext: {privileged: true, readOnlyRootFilesystem: true}}]
      spec.containers: [{name: rename-to-final-location, image: "example.com/release@sha256:4.20.1"}]
      status.phase: Pending
      status.initContainerStatuses: [{name: move-operator-manifests-to-temporary-directory, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]
      Ready: false
logs:
  - namespace: openshift-cluster-version
    pod: version-4.20.1-x
    container: move-operator-manifests-to-temporary-directory
    text: |
      mv: cannot remove '/manifests/0000_00_cluster-version-operator_00_namespace.yaml': Read-only file system
end: 3h
dump: {everything: true, exit: 1, causes: ["PodAdmissionChanged openshift-cluster-version/version-4.20.1-x likely"], says: ["stackrox-collector"]}
