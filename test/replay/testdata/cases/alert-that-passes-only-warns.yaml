follows: 32m
end: 33m
ended: finished
alerts: [{name: Watchdog, firing: [0s, 33m]}, {name: ShopIsDown, severity: critical, firing: [20m, 25m]}, {name: OldTrouble, severity: critical, firing: [0s, 33m]}]
want: {exit: 0, checks: {unexpected alert: warn}, causes: [AlertFiring OldTrouble confirmed preexisting, AlertFiring ShopIsDown confirmed healed]}
