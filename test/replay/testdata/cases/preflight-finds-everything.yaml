preflight: ""
timeline:
  0s:
    ClusterVersion version: {Upgradeable: False MultipleReasons, UpgradeableAdminAckRequired: "False AdminAckRequired: an API is removed", spec.overrides: [{name: x, unmanaged: true}]}
    ClusterOperator dns: {Degraded: "True Broken: it is"}
    MachineConfigPool master: {spec.paused: true}
    Node m1: {Ready: false}
    Node w1: {spec.unschedulable: true}
    Pod mesh/gateway-a: {owner: Deployment/gateway, spec.nodeName: w2, Ready: true}
    PodDisruptionBudget mesh/gateway: {selects: gateway, spec.minAvailable: 100%, healthy: [1, 1, 1, 0]}
end: 1s
ended: finished
want:
  exit: 1
  checks: {would accept: fail, "[preflight] Operators": fail, Nodes are ready: fail, not paused: fail, budgets allow: fail}
  causes: [PreconditionFailed version confirmed, NodeNotReady m1 confirmed, PoolNoCapacity worker confirmed, PoolPaused master confirmed, BudgetImpossible mesh/gateway confirmed, OperatorUnhealthy dns likely]
  says: [unmanaged override, an API is removed]
