follows: 32m
unlisted: [ClusterOperator]
end: 33m
ended: finished
want: {exit: 3, checks: {degraded after upgrade: inconclusive}, says: [clusteroperators were not collected]}
