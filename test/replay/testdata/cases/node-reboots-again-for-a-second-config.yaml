follows: 32m
timeline:
  33m:
    Node w1: {machine: {desiredConfig: newer, state: Working}}
  34m:
    Node w1: {Ready: Unknown}
  36m:
    Node w1: {Ready: true, machine: {currentConfig: newer, state: Done}}
end: 37m
ended: finished
want: {exit: 0, checks: {go unready at most once: warn}, causes: [NodeNotReady w1 confirmed healed], says: [for a second config]}
