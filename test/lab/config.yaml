# The lab's budgets. A healthy lab needs a few seconds for each; these are wide so that none measures the machine.
# A scenario that is aimed at a budget adds a tight one below.
budgets:
  acknowledgement: {warn: 5m, fail: 10m}
  unhealthy: 5m
  disruption: {warn: 2m, fail: 5m}
  allowances: {reconnect: 3m}
stallTimeout: 15m
probe: {timeout: 1m}
# These only keep a run short.
steadyFor: 2s
faultLead: 500ms
longestDraw: 10s
alerts: {interval: 1s, after: 3s}
