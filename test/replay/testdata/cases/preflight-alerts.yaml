preflight: ""
end: 10m
ended: finished
alerts:
  - {name: Watchdog, firing: [0s, 10m]}
  - {name: etcdNoLeader, severity: critical, firing: [5m, 10m]}
  - {name: KubeNodeReadinessFlapping, severity: warning, firing: [5m, 10m]}
  - {name: PodDisruptionBudgetAtLimit, severity: warning, firing: [0s, 10m]}
  - {name: Earlier, severity: critical, firing: [0s, 1m]}
want:
  exit: 0
  checks: {alert that matters: warn}
  causes: [AlertFiring KubeNodeReadinessFlapping confirmed, AlertFiring etcdNoLeader confirmed]
