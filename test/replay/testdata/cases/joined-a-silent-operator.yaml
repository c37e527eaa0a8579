timeline:
  0s:
    ClusterVersion version: {status.desired: {version: 4.20.1, image: b}, Progressing: "True: Working towards 4.20.1: 1 of 2 done, waiting on widgets", status.history: [{version: 4.20.1, image: b, state: Partial, startedTime: "2026-01-05T08:50:00Z"}, {version: 4.20.0, image: a, state: Completed}]}
    ClusterOperator widgets: {version: 4.20.0, status.relatedObjects: [{resource: namespaces, name: widgets}], status.conditions: [{type: Available, status: "True"}, {type: Progressing, status: "False", lastTransitionTime: "2026-01-05T09:00:00Z"}]}
    DaemonSet widgets/agent: {pods: [1, 1, 1]}
    Pod widgets/agent-a: {owner: DaemonSet/agent, metadata.creationTimestamp: "2026-01-05T09:01:00Z", status.conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-05T09:02:00Z"}]}
end: 31m
ended: timeout
config: {budgets: {completion: {warn: 2h}}}
want: {exit: 1, causes: [OperatorVersionNotReported widgets confirmed], says: [For 1h31m it has been]}
