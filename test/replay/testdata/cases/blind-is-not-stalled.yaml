follows: 8m
gaps: {ClusterOperator: [9m, 2h]}
end: 2h
ended: stalled
config: {budgets: {completion: {warn: 140m}}}
want: {exit: 3, never: [has progressed], checks: {completes upgrade: inconclusive}}
