# The minute is unseen, which is more than the budget allows to go unseen.
follows: 32m
endpoints: {ingress-to-console: {role: route}}
cuts: [{during: [3m, 4m], error: no answer in 5s}]
end: 33m
ended: finished
want: {exit: 3, checks: {kube-api connection/new: inconclusive}, says: [the runner's own network was down]}
