follows: 32m
end: 33m
ended: finished
endpoints: {oauth-api: {role: api, outages: [[3m, 3m9s]]}, openshift-api: {role: api, outages: [[4m, 4m9s]]}}
config: {budgets: {disruption: {warn: 1s, fail: 6s}, backends: {openshift-api: {warn: 10s, fail: 20s}}}}
want: {exit: 1, checks: {oauth-api connection/new: fail, openshift-api connection/new: pass, kube-api connection/new: pass}, causes: [APIUnavailable oauth-api confirmed healed], says: [get apiservices]}
