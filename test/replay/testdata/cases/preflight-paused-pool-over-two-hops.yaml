# Its PDB blocks nothing, since a paused pool is not drained.
preflight: 4.21.0,4.22.0,4.23.0
timeline:
  0s:
    MachineConfigPool worker: {spec.paused: true}
    Node w1: {kubelet: v1.33.4}
    Pod shop/api-a: {owner: Deployment/api, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget shop/api: {selects: api, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
end: 1s
ended: finished
want:
  exit: 1
  checks: {budgets allow: pass}
  causes: [VersionSkew w1 confirmed, PoolPaused worker confirmed]
  says: [before the hop to 4.23.0, "no: its pool is paused"]
