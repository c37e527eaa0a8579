# Budgets for the stand-ins on a real cluster, whose pods take seconds to start and stop.
budgets:
  acknowledgement: {warn: 30s, fail: 90s}
  operator: {warn: 90s, fail: 2m}
  operators:
    machine-config: {warn: 6m, fail: 8m}
  unhealthy: 30s
  completion: {warn: 12m, fail: 15m}
  settle: 2m
  drain: {warn: 90s, fail: 2m}
  poolRound: 4m
  allowances: {restart: 60s, reconnect: 45s, reboot: 5m}
  recovery: 60s
stallTimeout: 4m
patience: 45s
