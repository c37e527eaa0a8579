follows: 32m
end: 33m
ended: finished
config:
  budgets: {operator: {warn: 1m, fail: 2m}, operators: {machine-config: {warn: 20m, fail: 30m}, etcd: {warn: 20m, fail: 30m}}}
  quarantine:
    - {check: Operator upgrade dns, cause: OperatorSlow, expires: 2026-01-05, link: "https://example.com/123"}
    - {cause: BudgetImpossible, expires: 2026-03-31}
want:
  exit: 0
  checks: {Operator upgrade dns: warn}
  causes: [OperatorSlow dns likely healed]
  says: ["quarantined until 2026-01-05 https://example.com/123", waived 1 failed check, quarantine of BudgetImpossible matches nothing]
