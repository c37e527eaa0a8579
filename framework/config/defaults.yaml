budgets:
  # From the request to its acceptance.
  acknowledgement: {warn: 2m, fail: 10m}
  # An entry under `operators` replaces the limits that it names, for that operator's work.
  operators:
    machine-config: {warn: 60m, fail: 90m}
  # From acceptance until ClusterVersion says Completed.
  completion: {warn: 100m, fail: 150m}
  # From the end of the upgrade, pools included, until every operator is at rest. On plain Kubernetes, until the nodes and kube-system are.
  settle: 5m
  drain: {warn: 10m, fail: 60m}
  # One platform container's exits with an error, and one platform event's repeats, in a hop.
  restarts: {warn: 3, fail: 5}
  eventRepeats: {fail: 21}
  # What a fault may cost: a deleted pod's replacement; clients' return after a cut or a blocked drain; a reboot.
  allowances: {restart: 3m, reconnect: 90s, reboot: 15m}
  # From the end of a fault's allowance until all that it hit is healthy again.
  recovery: 5m

# The run ends when nothing has progressed for this long.
stallTimeout: 95m
# How long trouble that may heal alone lasts before a live run names it.
patience: 5m
# How long a plain Kubernetes cluster must stay at rest after its upgrade command before the run ends.
steadyFor: 30s

# How long the nodes of a cut of all clients wait, so that each has its order before any acts.
faultLead: 3s
probe:
  # The time between samples of kube-api, and of everything else.
  interval: 100ms
  endpointInterval: 1s
  timeout: 5s
  maxInFlight: 64
  urls: {}
alerts:
  interval: 15s
  # How long they are still watched once the upgrade is over.
  after: 1m

# Your own exceptions, allowed alerts, allowed events and allowed restarts are added to the default ones, unless you set this to false.
defaultExceptions: true
# As --strict.
strict: false
