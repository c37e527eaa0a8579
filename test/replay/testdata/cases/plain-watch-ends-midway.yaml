plain: true
follows: 8m
outages: [[2m, 3m], [3m20s, 4m]]
timeline:
  8m10s: {Node w2: {Ready: Unknown}}
end: 9m
ended: timeout
want: &midway {state: progressing, checks: {ready and schedulable: skip}}
dump: *midway
