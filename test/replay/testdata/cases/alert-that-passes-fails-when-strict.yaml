follows: 32m
config: {strict: true}
end: 33m
ended: finished
alerts: [{name: Watchdog, firing: [0s, 33m]}, {name: ShopIsSlow, severity: warning, firing: [20m, 25m]}, {name: OldTrouble, severity: critical, firing: [0s, 33m]}]
want: {exit: 1, checks: {unexpected alert: fail}, causes: [AlertFiring ShopIsSlow confirmed healed, AlertFiring OldTrouble confirmed preexisting]}
