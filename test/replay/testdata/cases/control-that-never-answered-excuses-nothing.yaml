follows: 32m
end: 33m
ended: finished
outages: [[3m, 4m]]
endpoints: {control: {role: control, outages: [[0s, 33m]]}}
want: {exit: 1, causes: [APIUnavailable kube-api confirmed healed], says: [the control URL never answered]}
