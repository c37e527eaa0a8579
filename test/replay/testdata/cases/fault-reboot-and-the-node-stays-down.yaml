follows: 14m
faults: [{spec: "reboot-node@after:3m,node=w1", mode: forced, nodes: [w1], from: 4m}]
timeline:
  4m30s:
    Node w1: {Ready: Unknown}
end: 30m
ended: fail-fast
want: {exit: 1, checks: {go unready: fail, fault/reboot-node: fail}, causes: [NodeNotReady w1 confirmed]}
