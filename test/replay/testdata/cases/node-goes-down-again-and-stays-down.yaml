follows: 24m
timeline:
  26m: {Node w1: {Ready: true}}
  27m: {Node w1: {Ready: false}}
end: 2h
ended: stalled
want: {exit: 1, checks: {unready: fail}, causes: [NodeNotReady w1 confirmed], says: [went down again], never: [has not come back, since it went down for its update]}
