follows: 32m
timeline:
  5m: {Node w2: {Ready: false}}
  6m: {Node w2: {Ready: true}}
end: 33m
ended: finished
want: {exit: 1, checks: {unready: fail}, causes: [NodeNotReady w2 confirmed healed], says: [while it was not being updated, w2 was not ready for a time], never: [w2 is not ready]}
