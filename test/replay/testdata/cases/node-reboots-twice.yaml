follows: 32m
timeline:
  25m: {Node w1: {Ready: true}}
  26m: {Node w1: {Ready: false}}
end: 33m
ended: finished
want: {exit: 1, checks: {unready: fail}, causes: [NodeNotReady w1 confirmed healed], says: [already gone unready once, went down again]}
