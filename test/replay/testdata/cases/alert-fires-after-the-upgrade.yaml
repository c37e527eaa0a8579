follows: 32m
end: 33m
ended: finished
alerts: [{name: Watchdog, firing: [0s, 33m]}, {name: AlertmanagerReceiversNotConfigured, firing: [0s, 33m]}, {name: etcdMembersDown, severity: critical, firing: [32m30s, 33m]}, {name: Earlier, firing: [0s, 30s]}]
want: {exit: 1, checks: {unexpected alert: fail}, causes: [AlertFiring etcdMembersDown confirmed], says: [--allow-alert etcdMembersDown], live: [AlertFiring]}
