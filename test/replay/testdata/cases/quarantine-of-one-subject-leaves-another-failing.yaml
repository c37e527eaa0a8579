follows: 32m
end: 33m
ended: finished
config:
  budgets: {operator: {warn: 1m, fail: 2m}, operators: {machine-config: {warn: 20m, fail: 30m}}}
  quarantine:
    - {cause: OperatorSlow, subject: ClusterOperator/d*, expires: 2026-03-31}
want:
  exit: 1
  checks: {Operator upgrade dns: warn, Operator upgrade etcd: fail}
  causes: [OperatorSlow etcd likely healed, OperatorSlow dns likely healed]
