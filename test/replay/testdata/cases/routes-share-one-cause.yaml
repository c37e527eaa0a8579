follows: 32m
end: 33m
ended: finished
endpoints: {ingress-to-console: &down {role: route, outages: [[3m, 3m9s]]}, ingress-to-oauth-server: *down}
config: {budgets: {disruption: {warn: 1s, fail: 6s}}}
want: {exit: 1, checks: {console connection/new: fail}, causes: [EndpointUnavailable ingress-to-console confirmed healed], says: [ingress-to-oauth-server]}
