# From 7 runs from 2026-01-05 10:00 to 2026-01-05 10:00 UTC: 2 passed, 4 failed, 1 inconclusive.
# Each warns at 1.5 times the 95th percentile, and fails at twice that or 1.5 times the maximum, whichever is more.
budgets:
  acknowledgement: {warn: 15s, fail: 30s} # 7 samples, p95 10s, max 10s
  completion: {warn: 31m15s, fail: 1h2m30s} # 6 samples, p95 20m50s, max 20m50s
  disruption: {warn: 1s, fail: 6s} # 6 samples, p95 0s, max 0s
  operators:
    "dns": {warn: 6m0s, fail: 12m0s} # 6 samples, p95 4m, max 4m
    "etcd": {warn: 25m30s, fail: 51m0s} # 7 samples, p95 17m, max 17m
    "machine-config": {warn: 10m30s, fail: 21m0s} # 6 samples, p95 7m, max 7m
