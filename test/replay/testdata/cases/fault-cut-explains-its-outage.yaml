follows: 33m
faults: [{spec: "cut-api@after:3m,for=30s,target=all", target: all, nodes: [m1], from: 4m, to: 4m30s}]
outages: [[4m0.2s, 4m50s]]
gaps: {ClusterOperator: [4m, 4m50s]}
end: 33m
ended: finished
want: {exit: 0, checks: {connection/new: pass, fault/cut-api: pass}, says: [49.8s of it put down to faults]}
