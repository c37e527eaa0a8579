follows: 32m
end: 33m
ended: finished
outages: [[3m, 3m8s]]
endpoints: {openshift-api: {role: api, outages: [[3m, 3m9s]]}, oauth-api: {role: api, absent: it has none}}
config: {budgets: {disruption: {warn: 1s, fail: 6s}}}
want: {exit: 1, checks: {openshift-api connection/new: fail, oauth-api connection/new: skip}, causes: [APIUnavailable kube-api confirmed healed], victims: [openshift-api]}
