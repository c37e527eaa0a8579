follows: 8m
targets: [4.20.1]
requests: {1m: 4.20.1}
timeline:
  9m: {ClusterVersion version: {request: 4.20.2}}
  9m10s: {ClusterVersion version: {accept: 4.20.2}}
  20m: {ClusterVersion version: {complete: true}}
end: 21m
ended: retargeted
want: {exit: 3, checks: {completes upgrade: inconclusive}, says: [someone else changed the target]}
