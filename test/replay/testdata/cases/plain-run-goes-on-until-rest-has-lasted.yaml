plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
end: 9m29s
want: {exit: 3, state: progressing, over: false, live: []}
