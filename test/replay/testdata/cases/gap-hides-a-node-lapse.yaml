follows: 32m
timeline:
  6m:
    Node w1: {Ready: True Flapped}
gaps: {Node: [3m, 6m]}
end: 33m
ended: finished
want: {exit: 3, checks: {unready: inconclusive}}
