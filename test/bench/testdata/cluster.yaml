apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
status:
  history:
  - {state: Partial, version: 4.20.1, startedTime: "2026-01-05T08:00:00Z"}
  - {state: Completed, version: 4.20.0, startedTime: "2026-01-01T08:00:00Z"}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata: {name: operand}
status:
  versions: [{name: operator, version: 4.20.0}]
  conditions: [{type: Degraded, status: "True", lastTransitionTime: "2026-01-05T09:00:00Z"}]
