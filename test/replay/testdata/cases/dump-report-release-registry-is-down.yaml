# https://github.com/okd-project/okd/issues/360
# The registry of the release image has an outage. ClusterVersion tells only of a deadline; an event has the registry's answer.
follows: 1m
timeline:
  3m:
    ClusterVersion version: {ReleaseAccepted: "False RetrievePayload: Retrieving payload failed version=\"4.20.1\" image=\"example.com/release@sha256:4.20.1\" failure=Unable to download and prepare the update: deadline exceeded, reason: \"DeadlineExceeded\", message: \"Job was active longer than specified deadline\""}
  2h58m:
    Pod openshift-cluster-version/version-4.20.1-x:
      spec.nodeName: m1
      spec.initContainers: [{name: cleanup, image: "example.com/release@sha256:4.20.1"}]
      spec.containers: [{name: rename-to-final-location, image: "example.com/release@sha256:4.20.1"}]
      status.phase: Pending
      status.initContainerStatuses: [{name: cleanup, state: {waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image "example.com/release@sha256:4.20.1"'}}}]
      Ready: false
    Event openshift-cluster-version/version-4.20.1-x.1: {type: Warning, reason: Failed, count: 3, lastTimestamp: "2026-01-05T12:58:00Z", involvedObject: {kind: Pod, name: version-4.20.1-x, namespace: openshift-cluster-version}, message: "Failed to pull image \"example.com/release@sha256:4.20.1\": rpc error: code = Unknown desc = Error reading manifest sha256:4.20.1 in example.com/release: received unexpected HTTP status: 500 Internal Server Error"}
    Event openshift-cluster-version/version-4.20.1-x.2: {type: Warning, reason: Failed, count: 5, lastTimestamp: "2026-01-05T12:58:00Z", involvedObject: {kind: Pod, name: version-4.20.1-x, namespace: openshift-cluster-version}, message: "Error: ImagePullBackOff"}
end: 3h
dump: {everything: true, exit: 1, causes: ["PayloadRetrievalFailed openshift-cluster-version/version-4.20.1-x confirmed"], says: ["500 Internal Server Error"]}
