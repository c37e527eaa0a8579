follows: 23m
unlisted: [Pod, PodDisruptionBudget]
end: 2h
ended: stalled
want: {exit: 1, causes: [DrainBlocked worker unknown], says: ["oc get pods,poddisruptionbudgets -A -o yaml"]}
