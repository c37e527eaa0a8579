follows: 32m
unlisted: [Lease]
endpoints: {ingress-to-console: {role: route}}
cuts: [{during: [3m, 4m], error: no answer in 5s}]
end: 33m
ended: finished
want: {exit: 3, checks: {kube-api connection/new: inconclusive}, says: [nothing shows whether the cluster or the runner's own network was down]}
