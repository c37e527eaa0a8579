apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-01-05T10:00:00Z"
involvedObject:
  apiVersion: v1
  kind: Pod
  name: POD
  namespace: NAMESPACE
  uid: 0a1b2c3d-0000-4000-8000-0123456789ab
kind: Event
lastTimestamp: "2026-01-05T10:00:00Z"
message: Container image "registry.invalid/release@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
  already present on machine
metadata:
  creationTimestamp: "2026-01-05T10:00:00Z"
  name: POD.SERIAL
  namespace: NAMESPACE
  resourceVersion: "99"
  uid: 0a1b2c3d-0000-4000-8000-0123456789ac
reason: Pulled
source:
  component: kubelet
  host: worker-0
type: Normal
