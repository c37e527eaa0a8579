config: {exceptions: [{operator: dns, condition: Available, maxDuration: 5m, expires: "2026-01-04", link: "https://example.com/bug"}]}
follows: 32m
timeline:
  25m: {ClusterOperator dns: {Available: False NoPods}}
  25m10s: {ClusterOperator dns: {Available: true}}
end: 33m
ended: finished
want: {exit: 0, checks: {clusteroperator/dns: warn}, causes: [OperatorUnhealthy dns likely healed], says: ["expired on 2026-01-04 https://example.com/bug"]}
