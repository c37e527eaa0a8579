# The first time down was no part of its update, so the second is its reboot.
follows: 24m
timeline:
  5m: {Node w1: {Ready: false}}
  6m: {Node w1: {Ready: true}}
end: 2h
ended: stalled
want: {exit: 1, checks: {unready: fail}, causes: [NodeNotReady w1 confirmed], says: [has not come back from its reboot], never: [went down again]}
