follows: 33m
faults: [{spec: "reboot-node@after:3m,node=w1", mode: graceful, nodes: [w1], from: 4m, to: 8m}]
timeline:
  4m30s:
    Node w1: {Ready: Unknown}
  5m:
    Node w2: {Ready: Unknown}
  8m:
    Node w1: {Ready: true, status.nodeInfo.bootID: second}
    Node w2: {Ready: true}
end: 33m
ended: finished
want: {exit: 1, checks: {go unready: fail, fault/reboot-node: pass}, causes: [NodeNotReady w2 confirmed healed], never: [w1 was unready]}
