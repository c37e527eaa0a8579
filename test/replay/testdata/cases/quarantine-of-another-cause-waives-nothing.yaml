follows: 32m
end: 33m
ended: finished
config:
  budgets: {operator: {warn: 1m, fail: 2m}, operators: {machine-config: {warn: 20m, fail: 30m}, etcd: {warn: 20m, fail: 30m}}}
  quarantine:
    - {check: Operator upgrade dns, cause: ImageUnavailable, expires: 2026-03-31}
want:
  exit: 1
  checks: {Operator upgrade dns: fail}
  causes: [OperatorSlow dns likely healed]
  says: [matches nothing that failed]
