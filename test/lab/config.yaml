# Budgets for the lab, whose clock is compressed. Each is at least three times
# what a healthy lab needs, and the scenario aimed at it overshoots it twofold.
budgets:
  acknowledgement: {warn: 5s, fail: 40s}
  operator: {warn: 11s, fail: 12s}
  operators:
    # These restart real servers, or work while the servers restart.
    etcd: {warn: 90s, fail: 120s}
    kube-apiserver: {warn: 90s, fail: 120s}
    kube-controller-manager: {warn: 60s, fail: 90s}
    kube-scheduler: {warn: 60s, fail: 90s}
    machine-config: {warn: 90s, fail: 120s}
  unhealthy: 7s
  completion: {warn: 4m, fail: 5m}
  settle: 75s
  drain: {warn: 11s, fail: 12s}
  poolRound: 30s
  disruption: {warn: 1s, fail: 3s}
  allowances: {restart: 10s, reconnect: 10s, reboot: 25s}
  recovery: 15s
faultLead: 100ms
stallTimeout: 25s
patience: 8s
alerts: {interval: 1s, after: 3s}
