follows: 22m
timeline:
  0s: {Node w2: {spec.unschedulable: true}}
end: 1h17m
ended: fail-fast
want: {exit: 1, checks: {pools complete: fail, drains: pass}, live: [PoolNoCapacity], causes: [PoolNoCapacity worker confirmed preexisting], says: [oc adm uncordon w2]}
