plain: true
follows: 8m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  9m: {Node w2: {Ready: "Unknown NodeStatusUnknown: Kubelet stopped posting node status."}}
end: 15m
ended: finished
want: {exit: 1, state: stuck, causes: [NodeNotReady w2 confirmed], says: [no newer kubelet has reported, "Nodes done: cp and w1. Cordoned: w2.", Resume at w2], never: [uncordon]}
dump: {exit: 1, state: stuck, causes: [NodeNotReady w2 confirmed]}
