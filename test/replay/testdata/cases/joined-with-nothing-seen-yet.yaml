# It has worked for an hour, but nothing shows whether it is slow or stuck.
timeline:
  0s:
    ClusterVersion version: {status.desired: {version: 4.20.1, image: b}, Progressing: "True: Working towards 4.20.1: 1 of 2 done, waiting on widgets", status.history: [{version: 4.20.1, image: b, state: Partial, startedTime: "2026-01-05T08:50:00Z"}, {version: 4.20.0, image: a, state: Completed}]}
    ClusterOperator widgets: {version: 4.20.0, status.relatedObjects: [{resource: namespaces, name: widgets}], status.conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True", lastTransitionTime: "2026-01-05T09:00:00Z"}]}
end: 10s
ended: interrupted
want: {exit: 1, live: [], causes: [Unknown widgets unknown]}
